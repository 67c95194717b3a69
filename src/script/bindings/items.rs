//! An argument that may be anything that `for` can go through.

use std::ops::{Deref, Range, RangeInclusive};

use rhai::{Array, Dynamic};

use super::containers::items_of;
use crate::script::containers::share_in;
use crate::script::evaluate;
use crate::script::interface::{Argument, Call, List};
use crate::script::runtime::{Fallible, fail};

pub(super) enum Items<'a> {
    Borrowed(List<'a>),
    Made(Array),
}

impl Items<'_> {
    pub(super) fn into_array(self) -> Array {
        match self {
            Self::Borrowed(list) => list.clone(),
            Self::Made(array) => array,
        }
    }
}

impl Deref for Items<'_> {
    type Target = [Dynamic];

    fn deref(&self) -> &[Dynamic] {
        match self {
            Self::Borrowed(list) => list,
            Self::Made(array) => array,
        }
    }
}

impl<'a> Argument<'a> for Items<'a> {
    const KIND: &'static str = "items";

    fn read(value: &'a Dynamic, call: &Call) -> Fallible<Option<Self>> {
        if let Some(list) = value.read_lock::<Array>() {
            return Ok(Some(Self::Borrowed(list)));
        }
        if let Some(share) = share_in(value) {
            return Ok(
                Items::read(&share.value(), call)?.map(|items| Self::Made(items.into_array()))
            );
        }
        let numbers = |range: &mut dyn Iterator<Item = i64>| {
            call.session.reserve(range.size_hint().0, size_of::<Dynamic>())?;
            Ok(range.map(Dynamic::from).collect())
        };
        let made = (value.read_lock::<Range<i64>>().map(|range| numbers(&mut range.clone())))
            .or_else(|| {
                value.read_lock::<RangeInclusive<i64>>().map(|range| numbers(&mut range.clone()))
            })
            .or_else(|| {
                value
                    .as_blob_ref()
                    .ok()
                    .map(|bytes| numbers(&mut bytes.iter().map(|&byte| byte.into())))
            })
            .or_else(|| items_of(value, call.session))
            .or_else(|| evaluate::items(call.context, value))
            .unwrap_or_else(|| not_items(value, call));
        Ok(Some(Self::Made(made?)))
    }
}

fn not_items(value: &Dynamic, call: &Call) -> Fallible<Array> {
    let advice =
        if value.is_map() { "\nfor a map, use `map.keys()` or `map.values()`" } else { "" };
    fail(format!(
        "{} needs an array, or something else that `for` can go through, not {}{advice}",
        call.name,
        call.describe(value)
    ))
}
