//! Help at the prompt. All of it is made from the catalog's descriptions of functions, types and
//! options, and from the doc comments on a user's own functions.

mod topics;

pub(super) use topics::{
    about, about_type, about_users, split_doc, standard_methods, standard_signatures, tour,
};
