//! The enums whose variants only the contracts list.

use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{DeriveInput, Error, Ident, Result};

use crate::contracts::{Contracts, Shape, names, strings};

pub fn words(contracts: &Contracts, name: &Ident, item: &DeriveInput) -> Result<TokenStream> {
    let words = contracts.words(&name.to_string());
    let words = words.ok_or_else(|| Error::new(name.span(), "the contracts have no such words"))?;
    let variants = words.iter().map(|word| format_ident!("{}", word.to_upper_camel_case()));
    let (DeriveInput { attrs, vis, ident, .. }, mark) = (item, crate::mark(item, name));
    Ok(quote! {
        #(#attrs)* #vis enum #ident { #(#[serde(rename = #words)] #variants),* }
        #mark
    })
}

pub fn actions(contracts: &Contracts, item: &DeriveInput) -> Result<TokenStream> {
    let DeriveInput { attrs, vis, ident, .. } = item;
    let lacking = |name: &str| Error::new(ident.span(), format!("the contracts have no {name}"));
    let mut variants = Vec::new();
    for name in names(contracts.alias("Action").ok_or_else(|| lacking("Action"))?) {
        let members = contracts.class(name).and_then(|class| class.members.split_first());
        let (kind, parameters) = members.ok_or_else(|| lacking(name))?;
        let kind = strings(&kind.text).next().ok_or_else(|| lacking(&format!("{name}.kind")))?;
        let fields = parameters.iter().map(|parameter| {
            let stored = stored(&Shape::of(&parameter.text));
            let name = Ident::new_raw(&parameter.name, Span::call_site());
            quote!(#name: #stored)
        });
        let fields = (!parameters.is_empty()).then(|| quote!({ #(#fields),* }));
        let variant = format_ident!("{name}");
        variants.push(quote!(#[serde(rename = #kind)] #variant #fields));
    }
    Ok(quote! {
        #(#attrs)*
        #[serde(tag = "kind", rename_all_fields = "camelCase")]
        #vis enum #ident { #(#variants),* }
    })
}

/// An alias keeps its name, so a Rust type of that name says how it is stored.
fn stored(shape: &Shape) -> TokenStream {
    let within = |outer: TokenStream, inner| {
        let inner = stored(inner);
        quote!(#outer<#inner>)
    };
    match shape {
        Shape::Optional(inner) => within(quote!(Option), inner),
        Shape::List(inner) => within(quote!(Vec), inner),
        Shape::Named("str") => quote!(String),
        Shape::Named("int") => quote!(u32),
        Shape::Named(name) => {
            let name = format_ident!("{name}");
            quote!(#name)
        }
    }
}
