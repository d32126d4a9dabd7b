//! A quote as a `Probe`.

use super::on_page;
use crate::{
    locate::{
        probe::{Part, Probe},
        quote::{Chain, Quote},
    },
    spec::page::Page,
};

impl Probe {
    /// Stands where the text is word for word. What a ` / ` parts may stand on different pages.
    pub(crate) fn quote(text: &str) -> Self {
        Self::new(Quote::new(text).splits.into_iter().map(|parts| parts.into_iter().map(any_of).collect()))
    }
}

fn any_of(chains: Vec<Chain>) -> Part {
    let wordings = chains.iter().map(|chain| chain.pieces.iter().map(|piece| piece.words.as_str()).collect()).collect();
    Part::new(wordings, move |page: &Page| {
        let whole = &page.sections[0].sentences;
        chains.iter().any(|chain| !on_page::find(page, whole, chain, |_| vec![whole.clone()]).is_empty())
    })
}
