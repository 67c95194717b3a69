//! What can help to reach the goal (Nebel, Dimopoulos and Koehler, "Ignoring irrelevant facts and
//! operators in plan generation", 1997).
//!
//! A literal is relevant if the goal or a relevant action asks for it, and an action is relevant if
//! it may make a relevant literal true. Taking the other actions out of a plan leaves a plan, so a
//! search loses nothing without them.

use super::condition::Literal;
use super::ground::Ground;
use super::lists::Lists;
use super::task::ActionId;

pub(super) struct Relevant {
    /// By `Literal::index`.
    pub(super) literals: Vec<bool>,
    /// In order.
    pub(super) actions: Vec<ActionId>,
}

impl Relevant {
    pub(super) fn new(ground: &Ground) -> Self {
        let mut pairs = Vec::new();
        for (action, id) in ground.actions.iter().zip(0..) {
            pairs.extend(action.changes().map(|literal| (literal.index() as u32, id)));
        }
        let achievers = Lists::<ActionId>::grouped(2 * ground.facts.len(), &pairs);
        let mut literals = vec![false; achievers.len()];
        let mut is_relevant = vec![false; ground.actions.len()];
        let mut wanted: Vec<Literal> = Vec::new();
        ground.goal.visit(&mut |literal| wanted.push(literal));
        while let Some(literal) = wanted.pop() {
            if std::mem::replace(&mut literals[literal.index()], true) {
                continue;
            }
            for &id in &achievers[literal.index() as u32] {
                if !std::mem::replace(&mut is_relevant[id as usize], true) {
                    let action = &ground.actions[id as usize];
                    action.precondition.visit(&mut |literal| wanted.push(literal));
                    // It may matter that an effect happens, or that it does not.
                    for (condition, _) in &action.conditional {
                        condition.visit(&mut |it| wanted.extend([it, it.negated()]));
                    }
                }
            }
        }
        let actions = (0..).zip(is_relevant).filter_map(|(id, is)| is.then_some(id)).collect();
        Self { literals, actions }
    }
}
