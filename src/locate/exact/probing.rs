//! A quote as a `Probe`.

use super::{on_page, stretch::Run};
use crate::{
    locate::{
        probe::{Part, Probe},
        quote::{Chain, Quote},
    },
    spec::{Target, last_name, names_history, page::Page},
};

impl Probe {
    /// Stands where the text is word for word, and normative. What a ` / ` parts may stand on different pages.
    pub(crate) fn quote(text: &str, target: &Target) -> Self {
        let part = |chains| any_of(chains, target.clone());
        Self::new(Quote::new(text).splits.into_iter().map(|parts| parts.into_iter().map(part).collect()))
    }
}

fn any_of(chains: Vec<Chain>, target: Target) -> Part {
    let wordings = chains.iter().map(|chain| chain.pieces.iter().map(|piece| piece.words.as_str()).collect()).collect();
    Part::new(wordings, move |name: &str, page: &Page| {
        let whole = &page.sections[0].sentences;
        let section = target.anchor.as_ref().and_then(|anchor| page.scope_of(anchor));
        let cited = (last_name(&target.route) == name).then(|| section.unwrap_or(0));
        let is_history = names_history(name);
        let counts = |runs: &Vec<Run>| on_page::is_normative(page, runs, |index| page.binds(is_history, index, cited));
        chains.iter().any(|chain| on_page::find(page, whole, chain, |_| vec![whole.clone()]).iter().any(counts))
    })
}
