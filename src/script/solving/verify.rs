//! Following an answer that came from elsewhere, step by step.

use std::collections::HashMap;

use rhai::Dynamic;

use super::domain::Domain;
use super::sums::Sum;

use crate::report::rounded;
use crate::script::interface::{Call, Key};
use crate::script::runtime::Fallible;
use crate::search::{Monitor, Searched};

/// Where an answer goes wrong.
struct Slip {
    /// How many of its items were right.
    after: usize,
    reason: String,
}

/// The cost of an answer, or why it is no solution.
pub(crate) fn follow<D: Domain>(
    domain: &D,
    answer: &[Dynamic],
    call: &Call,
) -> Fallible<Result<f64, String>> {
    let follower = Follower { domain, call };
    let first = answer.first().and_then(|first| follower.state(first));
    // On a graph, and in some problems of one's own, an item could be a state or a move.
    let (readings, _) = call.to_the_end(|monitor| {
        let as_moves = follower.walk(answer, false, monitor)?;
        let is_at_start = first.as_ref() == Some(&domain.start());
        let as_states = is_at_start.then(|| follower.walk(&answer[1..], true, monitor));
        Ok((as_states.transpose()?, as_moves))
    })?;
    if let (Some(Ok(as_states)), Ok(as_moves)) = &readings
        && as_states.total != as_moves.total
    {
        let [as_states, as_moves] = [as_states.total, as_moves.total].map(rounded);
        call.session.note(format!(
            "the answer was read as states, at a cost of {as_states}; as moves it is legal too, and costs {as_moves}"
        ));
    }
    let wrong_start = || {
        let first = first.map(|state| domain.state_value(&state)).or(answer.first().cloned());
        let first = call.types().mention(&first.filter(is_picture)?);
        let start = follower.name(&domain.start());
        Some(format!("The answer begins at {first}, but the start is {start}."))
    };
    Ok(match readings {
        (Some(Ok(cost)), _) | (_, Ok(cost)) => Ok(cost.checked::<D>(call)?),
        (Some(Err(states)), Err(moves)) if states.after + 1 >= moves.after => Err(states.reason),
        (None, Err(Slip { after: 0, reason })) => Err(wrong_start().unwrap_or(reason)),
        (_, Err(slip)) => Err(slip.reason),
    })
}

/// Whether an item is plainly a state: a board, or a point.
fn is_picture(item: &Dynamic) -> bool {
    !(item.is_string() || item.is_char() || item.is_int())
}

struct Follower<'a, D> {
    domain: &'a D,
    call: &'a Call<'a>,
}

const MAX_LISTED: usize = 8;

impl<D: Domain> Follower<'_, D> {
    fn state(&self, item: &Dynamic) -> Option<D::State> {
        self.domain.state_of(item, self.call).ok()
    }

    fn name(&self, state: &D::State) -> String {
        self.call.types().mention(&self.domain.state_value(state))
    }

    /// Several moves may share a label, so it keeps every state that the answer may have reached,
    /// each at its least cost.
    fn walk(
        &self,
        items: &[Dynamic],
        are_states: bool,
        monitor: &mut Monitor,
    ) -> Searched<Result<Sum, Slip>> {
        let Self { domain, call } = *self;
        let key = |value: &Dynamic| Key::of(value, "a move", call).ok();
        let mut here: Vec<(D::State, Sum)> = vec![(domain.start(), Sum::ZERO)];
        for (after, item) in items.iter().enumerate() {
            let (target, label) =
                if are_states { (self.state(item), None) } else { (None, key(item)) };
            let (mut next, mut places) = (Vec::new(), HashMap::new());
            for (state, so_far) in &here {
                monitor.pulse()?;
                domain.successors(state, None, |action, to| {
                    let is_meant = target.as_ref() == Some(&to)
                        || (label.is_some() && label == key(&domain.label(action, &to)));
                    if is_meant {
                        let place = *places.entry(to.clone()).or_insert(next.len());
                        let sum = so_far.plus(domain.total_cost(&[action]));
                        next.extend((place == next.len()).then_some((to, sum)));
                        if sum.total < next[place].1.total {
                            next[place].1 = sum;
                        }
                    }
                })?;
            }
            if next.is_empty() {
                let fault = self.fault(&here[0].0, item, are_states, monitor)?;
                let reason = format!("Step {} is not legal: {fault}.", after + 1);
                return Ok(Err(Slip { after, reason }));
            }
            here = next;
        }
        here.sort_by(|a, b| a.1.total.total_cmp(&b.1.total));
        for (state, cost) in &here {
            if domain.is_goal(state)? {
                return Ok(Ok(*cost));
            }
        }
        let end = self.name(&here[0].0);
        let reason = match domain.unmet_condition(&here[0].0, None, monitor)? {
            Some(unmet) => format!(
                "Every step is legal, but the goal needs {unmet}, which does not hold at the end."
            ),
            None => {
                format!("Every step is legal, but the answer ends at {end}, which is not the goal.")
            }
        };
        Ok(Err(Slip { after: items.len(), reason }))
    }

    fn fault(
        &self,
        from: &D::State,
        item: &Dynamic,
        is_state: bool,
        monitor: &mut Monitor,
    ) -> Searched<String> {
        let (types, here) = (self.call.types(), self.name(from));
        let item_text = types.mention(item);
        if is_state {
            return Ok(match self.state(item) {
                Some(to) => format!("no move leads from {here} to {}", self.name(&to)),
                None => format!("{item_text} is not a state of this problem"),
            });
        }
        if let Some(unmet) = self.domain.unmet_condition(from, Some(item), monitor)? {
            return Ok(unmet);
        }
        let mut moves = Vec::new();
        let keep = |action, to| moves.push(self.domain.label(action, &to));
        self.domain.successors(from, None, keep)?;
        let mut listed: Vec<String> =
            moves.iter().take(MAX_LISTED).map(|m| types.mention(m)).collect();
        listed.extend((moves.len() > MAX_LISTED).then(|| "and others".to_owned()));
        Ok(match listed.join(", ") {
            legal if legal.is_empty() => format!("there is no move from {here}"),
            legal => format!("{item_text} is not a move from {here}, where the moves are {legal}"),
        })
    }
}
