//! Builds the static coverage site. Each submodule selects what one kind of page shows, and a file in `templates/` lays
//! it out. A function whose name ends in `view` returns the values that a template receives.

mod addresses;
mod badges;
mod changes;
mod concerns;
mod csv;
mod data;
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

pub(crate) use addresses::Addresses;
pub(crate) use changes::CHANGES;
use minijinja::{Environment, Value, context};
use rayon::prelude::*;
pub(crate) use templates::{BUILT_IN_TEMPLATES, SiteTheme, message_page, notice, writes_asset};

use crate::{
    error::Result,
    finding::Finding,
    report::{command::Flags, diff::ChangeReport, history::History},
    spec::SentenceId,
    trace::{
        Trace,
        overview::{Matrix, Overview},
        review::{Causes, Item},
    },
};

/// The name under which the site publishes the user's stylesheet.
pub(crate) const OWN_STYLESHEET: &str = "custom.css";

/// The manifest's name in the site. The pages link to it, and the caller of `render` writes it.
pub(crate) const MANIFEST: &str = "traceability.json";

/// The script is one file, because browsers do not load modules from `file://`.
const SCRIPT: &str = concat!(
    include_str!("../../site/script/shared.js"),
    include_str!("../../site/script/matrix.js"),
    include_str!("../../site/script/spec.js"),
    include_str!("../../site/script/search.js"),
    include_str!("../../site/script/page.js"),
);

const ASSETS: [(&str, &str); 3] = [
    ("site.css", concat!(include_str!("../../site/site.css"), include_str!("../../site/spec.css"))),
    ("site.js", SCRIPT),
    ("icon.svg", include_str!("../../site/icon.svg")),
];

/// Everything that the site is built from.
pub(crate) struct SiteContent<'a> {
    pub(crate) trace: &'a Trace,
    pub(crate) overview: &'a Overview,
    pub(crate) matrices: &'a [Matrix<'a>],
    /// Finds the sentences that an item of the review queue may refer to. The search is slow, so the site runs it for
    /// few items.
    pub(crate) candidates: &'a (dyn Fn(Item) -> Vec<Vec<SentenceId>> + Sync),
    /// The manifest's git history if the build asked for it, or the reason why it cannot be read.
    pub(crate) history: Option<&'a Result<History, &'static str>>,
    /// What changed since the committed manifest, if there is one.
    pub(crate) changes: Option<&'a ChangeReport>,
    /// The findings about the input files.
    pub(crate) findings: &'a [Finding],
    /// The build's input flags, which are added to each command that a page shows.
    pub(crate) flags: &'a Flags,
    /// The commits of the spec that changed quoted sentences.
    pub(crate) causes: &'a Causes,
    pub(crate) theme: &'a SiteTheme,
}

/// A function that receives each file of the site, with its path. It may be called from any thread.
pub(crate) type Sink<'a> = dyn Fn(&str, &[u8]) -> Result<()> + Sync + 'a;

/// The data that all pages share while the site is written.
struct SiteContext<'a> {
    trace: &'a Trace,
    content: &'a SiteContent<'a>,
    labels: crate::trace::coverage::StateLabels,
    addresses: Addresses,
    implementation_pages: Vec<implementation::ImplementationPage<'a>>,
    lists: lists::FigureLists<'a>,
    review_queue: review::ReviewQueue<'a>,
    templates: Environment<'static>,
    sink: &'a Sink<'a>,
}

/// Renders every file of the site and passes it to `sink`.
pub(crate) fn render(content: &SiteContent, sink: &Sink) -> Result<()> {
    let trace = content.trace;
    let addresses = Addresses::new(trace);
    let site = &SiteContext {
        trace,
        content,
        implementation_pages: implementation::pages(trace, &addresses),
        labels: trace.state_labels(),
        addresses,
        lists: lists::FigureLists::new(content),
        review_queue: review::queue(trace),
        templates: templates::environment(content)?,
        sink,
    };
    let writers: [fn(&SiteContext) -> Result<()>; 14] = [
        review::write,
        undeclared::write,
        spec::write_pages,
        subject::write,
        implementation::write,
        matrix::write,
        lists::write,
        search::write,
        overview::write,
        changes::write,
        spec::write_index,
        badges::write,
        csv::write,
        write_assets,
    ];
    writers.par_iter().with_max_len(1).try_for_each(|write| write(site))
}

fn write_assets(site: &SiteContext) -> Result<()> {
    let user_assets = &site.content.theme.assets;
    for (name, text) in ASSETS {
        if !user_assets.contains_key(name) {
            (site.sink)(name, text.as_bytes())?;
        }
    }
    user_assets.iter().try_for_each(|(name, bytes)| (site.sink)(name, bytes))
}

impl SiteContext<'_> {
    /// Renders a template to `path`. The template starts each link with `root`, the relative path to the top of the
    /// site, so that the site works under any URL.
    fn write_page(&self, path: &str, template: &str, values: Value) -> Result<()> {
        let values = context! { root => "../".repeat(path.matches('/').count()), ..values };
        let text = self.templates.get_template(template).and_then(|template| template.render(values));
        (self.sink)(path, text.map_err(|error| templates::template_error(&error, self.content.theme))?.as_bytes())
    }
}
