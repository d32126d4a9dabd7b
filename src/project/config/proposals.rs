//! The config's `[proposals]`.

use serde::Deserialize;
use toml::Spanned;

use crate::{
    conventions::Conventions,
    finding::{Code, Finding},
    rows,
    source::Source,
};

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ProposalsTable {
    name: Option<Spanned<String>>,
    prefix: Option<Spanned<String>>,
    folder: Option<String>,
    #[serde(rename = "final")]
    final_status: Option<String>,
}

impl ProposalsTable {
    pub(super) fn resolve(self, source: &Source) -> Result<Conventions, Finding> {
        // Both become parts of files' names.
        let checked = |written: Option<Spanned<String>>, is_valid: fn(&str) -> bool, message: &str| {
            let check = |written: Spanned<String>| match is_valid(written.get_ref()) {
                true => Ok(written.into_inner()),
                false => Err(Finding::new(Code::InvalidConfig, source.place(&written.span()), message)),
            };
            written.map(check).transpose()
        };
        let name = checked(self.name, is_name, "a proposal's name is one word of letters, such as `EIP`")?;
        let prefix = checked(self.prefix, is_prefix, "a prefix has letters, `-` and `_`, such as `eip-`")?;
        let usual = name.map_or_else(Conventions::default, |name| Conventions::called(&name));
        let tidy = |folder: String| {
            folder.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
        };
        Ok(Conventions {
            prefix: prefix.map_or(usual.prefix, |prefix| prefix.to_lowercase()),
            folder: self.folder.map_or(usual.folder, tidy),
            final_status: self.final_status.unwrap_or(usual.final_status),
            proposal: usual.proposal,
        })
    }
}

fn is_name(name: &str) -> bool {
    let is_taken =
        rows::yaml::is_file_key(&name.to_lowercase()) && !name.eq_ignore_ascii_case(&Conventions::default().proposal);
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic()) && !is_taken
}

fn is_prefix(prefix: &str) -> bool {
    prefix.starts_with(|first: char| first.is_ascii_alphabetic())
        && prefix.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
}
