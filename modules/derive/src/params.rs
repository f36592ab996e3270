//! `#[derive(Params)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Field};

use crate::{builder_calls, help};

pub fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(syn::Error::new_spanned(&input.ident, "parameters must be a struct"));
    };
    let fields: Vec<_> = data.fields.iter().map(field).collect::<syn::Result<_>>()?;
    let (declarations, initialisers): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
    let rules = builder_calls(&input.attrs, "params")?;
    let name = &input.ident;
    let about = about(input)?;
    Ok(quote! {
        impl converge_contract::Params for #name {
            fn signature() -> converge_contract::Signature {
                converge_contract::Signature::default() #(#declarations)* #rules
            }

            fn take(_arguments: &mut converge_contract::Arguments) -> converge_contract::Result<Self> {
                Ok(Self { #(#initialisers),* })
            }
        }
        #about
    })
}

/// A field's declaration, and the expression that fills it.
fn field(field: &Field) -> syn::Result<(TokenStream, TokenStream)> {
    let unnamed = || syn::Error::new_spanned(field, "parameters must be named");
    let (ident, ty) = (field.ident.as_ref().ok_or_else(unnamed)?, &field.ty);
    let calls = builder_calls(&field.attrs, "param")?;
    let (name, help) = (ident.unraw().to_string(), help(&field.attrs));
    let only_call = calls.to_string().replace(' ', "");
    if only_call == ".flatten()" {
        let params = quote!(<#ty as converge_contract::Params>);
        return Ok((
            quote!(.flatten(#params::signature())),
            quote!(#ident: #params::take(_arguments)?),
        ));
    }
    if help.is_empty() {
        return Err(syn::Error::new_spanned(ident, "a parameter needs a doc comment as its help"));
    }
    if only_call == ".rest()" {
        return Ok((quote!(.rest(#help)), quote!(#ident: _arguments.take_rest())));
    }
    let name = name.trim_start_matches('_');
    Ok((
        quote!(.param(converge_contract::Param::new::<#ty>(#name, #help) #calls)),
        quote!(#ident: _arguments.take(#name)?),
    ))
}

fn about(input: &DeriveInput) -> syn::Result<Option<TokenStream>> {
    let calls = builder_calls(&input.attrs, "module")?;
    let (name, help) = (&input.ident, help(&input.attrs));
    Ok((!calls.is_empty()).then(|| {
        quote! {
            impl converge_contract::Described for #name {
                fn about() -> converge_contract::About {
                    converge_contract::About::new(#help) #calls
                }
            }
        }
    }))
}
