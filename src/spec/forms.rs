//! Chooses how links are written on a site where `page.md`, `page`, `page/` and `page.html` may all be the address.

use super::{
    AreaKind, PageFileId, Spec,
    format::{is_html, rfc, without_extension},
    link::{clean_path, page_url, with_anchor},
};

/// One way to write the address of `page.md`. When the rows use two forms equally often, the later one wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Form {
    Html,
    Slash,
    Bare,
    Source,
}

const FORMS: [Form; 4] = [Form::Html, Form::Slash, Form::Bare, Form::Source];

impl Form {
    fn address(self, source: &str, route: &str) -> String {
        match self {
            Self::Source => source.to_owned(),
            Self::Bare => route.to_owned(),
            Self::Slash if route.is_empty() => String::new(),
            Self::Slash => format!("{route}/"),
            Self::Html if route == without_extension(source) => format!("{route}.html"),
            Self::Html => format!("{route}/index.html").trim_start_matches('/').to_owned(),
        }
    }
}

/// A link without its query and fragment.
fn address_of(link: &str) -> &str {
    link.trim().split(['#', '?']).next().unwrap_or_default()
}

impl Spec {
    /// On each site whose addresses are not known, gives the pages' URLs the form that most of these links have.
    pub(crate) fn adopt_form_of<'a>(&mut self, links: impl Iterator<Item = &'a str>) {
        let mut addresses: Vec<&str> = links.map(address_of).collect();
        addresses.sort_unstable();
        addresses.chunk_by(|one, next| one == next).for_each(|same| self.adopt_address_of_download(same[0]));
        if !self.mounts.iter().any(|mount| mount.site.has_unknown_addresses()) {
            return;
        }
        let mut votes = vec![[0_usize; FORMS.len()]; self.mounts.len()];
        addresses
            .into_iter()
            .filter_map(|link| self.form_of(link))
            .for_each(|(mount, form)| votes[mount][form as usize] += 1);
        for id in self.files() {
            let votes = votes[self[id].mount];
            let form = FORMS.into_iter().max_by_key(|&form| votes[form as usize]);
            if let Some(url) = form.and_then(|form| self.url_in(id, form)) {
                self.files[id.0].url = url;
            }
        }
    }

    /// A file that duvet saved under a shortened name is published at the address that it was downloaded from.
    fn adopt_address_of_download(&mut self, address: &str) {
        if let Some((mount, path)) = self.mount_at(address)
            && let Some(path) = clean_path(path)
            && !self.mounts[mount].files.contains_key(&path)
            && let Some(id) = self.mounts[mount].download_of(&path, &self.files)
            && !rfc::is_host(address)
        {
            self.files[id.0].url = address.to_owned();
        }
    }

    /// A page's URL in a form, unless its URL is fixed or that one is another page's, as with `a.md` and `a/index.md`.
    fn url_in(&self, id: PageFileId, form: Form) -> Option<String> {
        let (file, mount) = (&self[id], &self.mounts[self[id].mount]);
        let address = form.address(&file.source, &file.route);
        let is_own = mount.files.get(address.trim_end_matches('/')) == Some(&id);
        let takes_any_form =
            mount.site.has_unknown_addresses() && self[file.area].kind != AreaKind::Document && !is_html(&file.source);
        if is_own && takes_any_form { Some(page_url(&mount.site.url, &address)) } else { None }
    }

    /// Rewrites `link` in the form that `model` has, if its page has several addresses.
    pub(crate) fn in_form_of(&self, link: String, model: Option<&str>) -> String {
        let Some((model, (id, anchor))) = model.and_then(|model| Some((model, self.file_at(&link)?))) else {
            return link;
        };
        let file = &self[id];
        let has_known_address = self.mounts[file.mount].site.format_of(&file.source).has_known_address();
        if !has_known_address && self.file_at(model).is_some_and(|(cited, _)| cited == id) {
            return with_anchor(address_of(model), anchor.as_deref());
        }
        let form = self.form_of(model).filter(|&(mount, _)| mount == file.mount);
        form.and_then(|(_, form)| self.url_in(id, form)).map_or(link, |url| with_anchor(&url, anchor.as_deref()))
    }

    /// A link's mount and form. A link to a folder's index page shows no form, since it is `folder/` in each.
    fn form_of(&self, link: &str) -> Option<(usize, Form)> {
        let address = address_of(link);
        let (mount, path) = self.mount_at(address).filter(|&(at, _)| self.mounts[at].site.has_unknown_addresses())?;
        let is_index =
            || self.file_at(address).is_some_and(|(id, _)| self[id].route != without_extension(&self[id].source));
        let form = match path.trim_start_matches('/') {
            path if path.ends_with(".html") => Form::Html,
            path if without_extension(path) != path => Form::Source,
            path if path.is_empty() || is_index() => return None,
            path if path.ends_with('/') => Form::Slash,
            _ => Form::Bare,
        };
        Some((mount, form))
    }
}
