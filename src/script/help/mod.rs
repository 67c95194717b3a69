//! Help at the prompt, the reference page and the editor's definitions: all from the catalog.

#[cfg(test)]
mod pages;
mod topics;

pub(super) use topics::{
    TOUR, about, about_type, about_users, standard_methods, standard_signatures,
};
