//! Derives a module's declaration from its parameter struct.
//!
//! The attributes are described on `converge_contract::Params`.

mod choice;
mod params;

use proc_macro::TokenStream;
use syn::{Attribute, DeriveInput, Expr, ExprLit, Lit, Meta, parse_macro_input};

#[proc_macro_derive(Params, attributes(module, params, param))]
pub fn derive_params(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    params::expand(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_derive(Choice, attributes(choice))]
pub fn derive_choice(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    choice::expand(&input).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// An item's doc comment, which is its help text.
fn help(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

/// Turns `#[name(a, b = "x", c("y", "z"))]` into the calls `.a().b("x").c(&["y", "z"])`.
fn builder_calls(attributes: &[Attribute], name: &str) -> syn::Result<proc_macro2::TokenStream> {
    let mut calls = proc_macro2::TokenStream::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        attribute.parse_nested_meta(|meta| {
            let method = &meta.path;
            calls.extend(if meta.input.peek(syn::Token![=]) {
                let value: Expr = meta.value()?.parse()?;
                quote::quote!(.#method(#value))
            } else if meta.input.peek(syn::token::Paren) {
                let list: proc_macro2::Group = meta.input.parse()?;
                let items = list.stream();
                quote::quote!(.#method(&[#items]))
            } else {
                quote::quote!(.#method())
            });
            Ok(())
        })?;
    }
    Ok(calls)
}
