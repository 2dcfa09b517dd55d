//! The one schema of actions, observations and reports is the models in `clankie.contracts`.
//! These macros read them while Rust is compiled, so that nothing can exist on one side only.

mod contracts;
mod declare;
mod model;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use heck::ToShoutySnakeCase;
use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Error, Ident, parse_macro_input};

use contracts::Contracts;

static CONTRACTS: LazyLock<Contracts> = LazyLock::new(|| {
    Contracts::read(&[
        include_str!("../../../python/clankie/contracts/actions.py"),
        include_str!("../../../python/clankie/contracts/observations.py"),
        include_str!("../../../python/clankie/contracts/results.py"),
    ])
});

/// Fills an empty enum with the members of the `Action` union and their own parameters.
#[proc_macro_attribute]
pub fn actions(_: TokenStream, item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as DeriveInput);
    declare::actions(&CONTRACTS, &item).unwrap_or_else(Error::into_compile_error).into()
}

/// `#[words(Name)]` fills an empty enum with the values of that `Word` class or `Literal`.
#[proc_macro_attribute]
pub fn words(name: TokenStream, item: TokenStream) -> TokenStream {
    let (name, item) = (parse_macro_input!(name as Ident), parse_macro_input!(item as DeriveInput));
    declare::words(&CONTRACTS, &name, &item).unwrap_or_else(Error::into_compile_error).into()
}

/// Refuses a struct that is not sent as exactly the model of its name, or of `#[model(Name)]`.
/// The struct says only how each field is stored, and what else Rust keeps with `#[serde(skip)]`.
#[proc_macro_derive(Model, attributes(model))]
pub fn model(item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as DeriveInput);
    model::check(&CONTRACTS, &item).unwrap_or_else(Error::into_compile_error).into()
}

/// A constant by which the structs that hold `item` can tell which model it is.
fn mark(item: &DeriveInput, model: &Ident) -> proc_macro2::TokenStream {
    let (ident, name) = (&item.ident, mark_name(&model.to_string()));
    quote!(impl #ident { #[doc(hidden)] pub const #name: () = (); })
}

fn mark_name(model: &str) -> Ident {
    format_ident!("IS_THE_MODEL_{}", model.to_shouty_snake_case())
}
