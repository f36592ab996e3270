//! `#[derive(Choice)]`: an enum whose variants are written in snake case, or as
//! `#[choice("spelling", "another")]` says.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, LitStr, Token, Variant};

pub fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Enum(data) = &input.data else {
        return Err(syn::Error::new_spanned(&input.ident, "a choice must be an enum"));
    };
    let name = &input.ident;
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let spellings: Vec<_> = data.variants.iter().map(spellings).collect::<syn::Result<_>>()?;
    let first = spellings.iter().map(|spellings| spellings.first());
    Ok(quote! {
        impl converge_contract::ParamType for #name {
            fn kind() -> converge_contract::ParamKind {
                converge_contract::ParamKind::Choice(&[#(#(#spellings,)*)*])
            }

            fn convert(node: &converge_lang::Node) -> Result<Self, String> {
                match converge_contract::choose(node, &[#(#(#spellings,)*)*])? {
                    #(#(#spellings)|* => Ok(Self::#variants),)*
                    other => Err(format!("has the unknown choice `{other}`")),
                }
            }
        }

        impl std::fmt::Display for #name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(match self { #(Self::#variants => #first,)* })
            }
        }
    })
}

fn spellings(variant: &Variant) -> syn::Result<Vec<String>> {
    let Some(attribute) = variant.attrs.iter().find(|a| a.path().is_ident("choice")) else {
        return Ok(vec![snake_case(&variant.ident.to_string())]);
    };
    let listed = attribute.parse_args_with(Punctuated::<LitStr, Token![,]>::parse_terminated)?;
    Ok(listed.iter().map(LitStr::value).collect())
}

fn snake_case(camel: &str) -> String {
    let mut snake = String::new();
    for character in camel.chars() {
        if character.is_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.extend(character.to_lowercase());
    }
    snake
}
