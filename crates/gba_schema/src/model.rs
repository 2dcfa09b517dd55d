//! Holding a struct to the model that it is sent as.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{
    Attribute, Data, DeriveInput, Error, GenericArgument, Ident, PathArguments, Result, Type,
};

use crate::contracts::{Contracts, Shape, names, strings};

pub fn check(contracts: &Contracts, item: &DeriveInput) -> Result<TokenStream> {
    let named = item.attrs.iter().find(|attribute| attribute.path().is_ident("model"));
    let model: Ident = named.map_or_else(|| Ok(item.ident.clone()), Attribute::parse_args)?;
    let (mark, options) = (crate::mark(item, &model), serde_options(&item.attrs));
    if names(&options).any(|option| option == "into") {
        let proof = proof(&syn::parse_str(strings(&options).collect::<String>().as_str())?, &model);
        return Ok(quote!(#mark #proof));
    }
    let (Data::Struct(data), Some(_)) = (&item.data, contracts.class(&model.to_string())) else {
        return Err(Error::new(model.span(), format!("the contracts have no model {model}")));
    };
    let mut wanted = contracts.fields(&model.to_string());
    let mut proofs = Vec::new();
    for field in &data.fields {
        let fault = |text: String| Error::new_spanned(&field.ident, text);
        let name = field.ident.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default();
        let has = |option| names(&serde_options(&field.attrs)).any(|given| given == option);
        if has("skip") {
            continue;
        }
        let members = if has("flatten") {
            let part = outer(&field.ty).0;
            proofs.push(proof(&field.ty, &part));
            contracts.fields(&part).iter().map(|member| member.name.clone()).collect()
        } else if name.to_lower_camel_case() == name || options.contains("camelCase") {
            vec![name]
        } else {
            return Err(fault(format!("{name} needs #[serde(rename_all = \"camelCase\")]")));
        };
        for name in members {
            let index = wanted.iter().position(|member| member.name == name);
            let index = index.ok_or_else(|| {
                fault(format!("the model {model} has no {name}: add it, or #[serde(skip)] it"))
            })?;
            let annotation = &wanted.remove(index).text;
            if !has("flatten") && !fits(contracts, &field.ty, &Shape::of(annotation), &mut proofs) {
                return Err(fault(format!("the model {model} has {name}: {annotation}")));
            }
        }
    }
    match wanted.first() {
        Some(member) => {
            Err(Error::new(item.ident.span(), format!("{model}.{} is missing here", member.name)))
        }
        None => Ok(quote!(#mark #(#proofs)*)),
    }
}

/// A model may allow `None` where Rust always has a value: a hosted game tells less.
fn fits(
    contracts: &Contracts,
    stored: &Type,
    shape: &Shape,
    proofs: &mut Vec<TokenStream>,
) -> bool {
    let (name, inner) = outer(stored);
    match (name.as_str(), inner, shape) {
        ("Option", Some(inner), Shape::Optional(shape))
        | ("Vec", Some(inner), Shape::List(shape)) => fits(contracts, inner, shape, proofs),
        (_, _, Shape::Optional(shape)) => fits(contracts, stored, shape, proofs),
        ("Option" | "Vec", ..) | (_, _, Shape::List(_)) => false,
        (name, _, Shape::Named("bool")) => name == "bool",
        (name, _, Shape::Named("float")) => matches!(name, "f32" | "f64"),
        (name, _, Shape::Named("int")) => is_integer(name),
        // An enum that Python takes as any text, such as a menu's id, is sent as text too.
        (name, _, Shape::Named("str")) => !is_integer(name) && !matches!(name, "bool" | "f32"),
        ("str" | "String", _, Shape::Named(words)) => contracts.words(words).is_some(),
        (_, _, Shape::Named(model)) => {
            if contracts.class(model).is_some() || contracts.words(model).is_some() {
                proofs.push(proof(stored, *model));
            }
            true
        }
    }
}

fn is_integer(name: &str) -> bool {
    name.starts_with(['u', 'i'])
}

/// Compiles only if `stored` has been held to `model` in its turn.
fn proof(stored: &Type, model: &(impl ToString + ?Sized)) -> TokenStream {
    let mark = crate::mark_name(&model.to_string());
    quote!(const _: () = <#stored>::#mark;)
}

/// A type's name, and its first argument.
fn outer(stored: &Type) -> (String, Option<&Type>) {
    let last = match stored {
        Type::Reference(reference) => return outer(&reference.elem),
        Type::Array(array) => return ("Vec".to_owned(), Some(&array.elem)),
        Type::Slice(slice) => return ("Vec".to_owned(), Some(&slice.elem)),
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    };
    let inner = last.and_then(|last| match &last.arguments {
        PathArguments::AngleBracketed(arguments) => match arguments.args.first() {
            Some(GenericArgument::Type(inner)) => Some(inner),
            _ => None,
        },
        _ => None,
    });
    (last.map(|last| last.ident.to_string()).unwrap_or_default(), inner)
}

fn serde_options(attributes: &[Attribute]) -> String {
    let serde = attributes.iter().filter(|attribute| attribute.path().is_ident("serde"));
    serde.map(|attribute| attribute.to_token_stream().to_string()).collect()
}
