//! Reads what a game's `chances` returns: an array of `[move, probability]`.

use rhai::Dynamic;

use super::definition::Answer;
use super::executor::key_of;
use crate::jit::{Output, Packer};
use crate::script::interface::Key;
use crate::script::runtime::{Fallible, fail, number, real_of};
use crate::search::game::Chances;

/// How far from 1 the rounding of floats may leave a sum of probabilities.
const TOLERANCE: f64 = 1e-9;

/// The moves that can happen; or else the sum of the probabilities, if it is not 1.
fn possible(mut all: Chances<Key>) -> Result<Chances<Key>, f64> {
    let sum = all.iter().fold(0.0, |sum, chance| sum + chance.1);
    all.retain(|chance| chance.1 > 0.0);
    if (sum - 1.0).abs() <= TOLERANCE { Ok(all) } else { Err(sum) }
}

/// `None` for anything wrong.
pub(super) fn compiled(output: Output, packer: &mut Packer) -> Option<Chances<Key>> {
    let mut all = Vec::with_capacity(8);
    output.each(|pair| {
        let (mut parts, mut len) = ([None; 2], 0);
        pair.each(|part| {
            *parts.get_mut(len)? = Some(part);
            len += 1;
            Some(())
        })?;
        all.push((key_of(parts[0]?, packer)?, parts[1]?.number().filter(|&p| p >= 0.0)?));
        Some(())
    })?;
    possible(all).ok()
}

pub(super) fn interpreted(answer: Answer) -> Fallible<Chances<Key>> {
    let call = answer.call;
    let read = |item: &Dynamic| {
        let pair = item.as_array_ref().ok().filter(|pair| pair.len() == 2 && !pair[0].is_unit());
        let Some(pair) = pair else {
            return call.reject("each item from `chances` must be `[move, probability]`", item);
        };
        match real_of(&pair[1]).filter(|&p| p >= 0.0) {
            Some(probability) => Ok((Key::of(&pair[0], "a move", call)?, probability)),
            None => call.reject(
                &format!(
                    "the probability of the move {} must be a number from 0 to 1",
                    call.types().mention(&pair[0])
                ),
                &pair[1],
            ),
        }
    };
    possible(answer.items("`[move, probability]`", read)?).or_else(|sum| {
        let advice = if sum == 0.0 {
            "\nwhole numbers divide to a whole number: write 1.0 / 6, not 1 / 6"
        } else {
            ""
        };
        fail(format!("the probabilities from `chances` must sum to 1, not {}{advice}", number(sum)))
    })
}
