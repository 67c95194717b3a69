//! States and goals in sets, dicts and machine code.
//!
//! There a value is only some words and a number, from which its task must be found again. So each
//! task that has been used in this way has a number, which it shares with any other load of its files.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use super::layout;
use super::state::{TaskGoal, TaskState};
use crate::domains::planning::{Model, State, Task};
use crate::script::runtime::KeyCodec;
use crate::search::{Limits, Monitor};

pub(super) const STATE: KeyCodec<TaskState> = KeyCodec {
    tag: 2,
    write: |it| (kept(&it.task), bytemuck::cast_slice(it.state.words()).to_vec()),
    read: |number, words| TaskState::new(&task(number), State::new(bytemuck::cast_slice(words))),
    layout: |number| layout::of_states(&task(number)),
};

/// A goal has one word, which means nothing.
pub(super) const GOAL: KeyCodec<TaskGoal> = KeyCodec {
    tag: 3,
    write: |goal| (kept(&goal.0), vec![0]),
    read: |number, _| TaskGoal(task(number)),
    layout: |number| layout::of_goal(&task(number)),
};

/// A key may outlive its task. The model is far smaller than the task, so only that is kept, and the
/// task is grounded again if it is ever needed.
struct Known {
    digest: u128,
    /// `None` until a key has been made.
    model: Option<Arc<Model>>,
    task: Weak<Task>,
    regrounded: Option<Arc<Task>>,
}

thread_local!(static KNOWN: RefCell<Vec<Known>> = RefCell::default());

/// The task's number, for a key.
fn kept(task: &Arc<Task>) -> u32 {
    let number = number(task);
    KNOWN.with_borrow_mut(|all| {
        _ = all[number as usize].model.get_or_insert_with(|| Arc::clone(&task.model))
    });
    number
}

/// The task's number, which serves for as long as the task lives.
pub(super) fn number(task: &Arc<Task>) -> u32 {
    KNOWN.with_borrow_mut(|all| {
        let digest = task.model.digest;
        let number = all.iter().rposition(|known| known.digest == digest).unwrap_or_else(|| {
            all.push(Known { digest, model: None, task: Weak::new(), regrounded: None });
            all.len() - 1
        });
        if all[number].task.strong_count() == 0 {
            all[number].task = Arc::downgrade(task);
        }
        number as u32
    })
}

fn task(number: u32) -> Arc<Task> {
    KNOWN.with_borrow_mut(|all| {
        let known = &mut all[number as usize];
        known.task.upgrade().unwrap_or_else(|| {
            let monitor = &mut Monitor::new(Limits::default(), &());
            let task = Task::ground(known.model.clone().expect("its key has kept it"), monitor);
            let task = known.regrounded.insert(Arc::new(task.expect("it was grounded before")));
            known.task = Arc::downgrade(task);
            Arc::clone(task)
        })
    })
}
