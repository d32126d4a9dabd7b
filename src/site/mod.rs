//! The static site. Each module here turns the trace into what one kind of page shows; `templates/` lays it out.

mod addresses;
mod badges;
mod concerns;
mod csv;
mod html;
mod implementation;
mod listing;
mod lists;
mod map;
mod marks;
mod matrix;
mod notes;
mod overview;
mod prose;
mod review;
mod rows;
mod search;
mod spec;
mod subject;
mod templates;
mod trend;
mod undeclared;

use addresses::Addresses;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;
pub(crate) use templates::{Look, is_template, message_page, notice};

use crate::{
    error::Result,
    finding::Finding,
    report::{command::Flags, trend::Trend},
    spec::SentenceId,
    trace::{
        Trace,
        overview::{Matrix, Overview},
        review::{Causes, Item},
    },
};

/// What the site calls the user's stylesheet.
pub(crate) const OWN_STYLESHEET: &str = "custom.css";

/// What it calls the manifest, which its pages link and its caller adds.
pub(crate) const MANIFEST: &str = "traceability.json";

const ASSETS: [(&str, &str); 3] = [
    ("site.css", include_str!("../../site/site.css")),
    ("site.js", include_str!("../../site/site.js")),
    ("icon.svg", include_str!("../../site/icon.svg")),
];

pub(crate) struct Content<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) overview: &'a Overview,
    pub(crate) matrices: &'a [Matrix<'a>],
    /// Ranks the sentences that an item of the review queue may mean. That is slow, so the site asks for few items.
    pub(crate) candidates: &'a (dyn Fn(Item) -> Vec<Vec<SentenceId>> + Sync),
    pub(crate) trend: Option<&'a Trend>,
    /// Those about the inputs.
    pub(crate) findings: &'a [Finding],
    pub(crate) flags: &'a Flags,
    pub(crate) causes: &'a Causes,
    pub(crate) look: &'a Look,
}

/// Takes each file of the site, by its path, from any thread.
pub(crate) type Sink<'a> = dyn Fn(&str, &[u8]) -> Result<()> + Sync + 'a;

struct Site<'a> {
    trace: &'a Trace,
    content: &'a Content<'a>,
    addresses: Addresses,
    /// One for each implementation.
    reports: Vec<implementation::Report<'a>>,
    lists: lists::Lists<'a>,
    queue: review::Queue<'a>,

    templates: Environment<'static>,
    sink: &'a Sink<'a>,
}

pub(crate) fn render(content: &Content, sink: &Sink) -> Result<()> {
    let trace = content.trace;
    let (addresses, templates) = (Addresses::new(trace), templates::environment(content)?);
    let (reports, lists) = rayon::join(|| implementation::reports(trace, &addresses), || lists::Lists::new(content));
    let site = &Site { trace, content, addresses, reports, lists, queue: review::queue(trace), templates, sink };
    let parts: [fn(&Site) -> Result<()>; 13] = [
        review::write,
        undeclared::write,
        spec::write_pages,
        subject::write,
        implementation::write,
        matrix::write,
        lists::write,
        search::write,
        overview::write,
        spec::write_index,
        badges::write,
        csv::write,
        write_assets,
    ];
    parts.par_iter().with_max_len(1).try_for_each(|write| write(site))
}

fn write_assets(site: &Site) -> Result<()> {
    let own = &site.content.look.assets;
    let mut built_in = ASSETS.into_iter().filter(|(name, _)| !own.contains_key(*name));
    built_in.try_for_each(|(name, text)| (site.sink)(name, text.as_bytes()))?;
    own.iter().try_for_each(|(name, bytes)| (site.sink)(name, bytes))
}

impl Site<'_> {
    /// Renders a template to `path`. Its links start with `root`, so that the site works wherever it is put.
    fn page(&self, path: &str, template: &str, values: Value) -> Result<()> {
        let values = context! { root => "../".repeat(path.matches('/').count()), ..values };
        let text = self.templates.get_template(template).and_then(|template| template.render(values));
        (self.sink)(path, text.map_err(|error| templates::explain(&error, self.content.look))?.as_bytes())
    }
}
