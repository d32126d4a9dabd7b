//! Parses and validates the `[proposals]` table of `sep-trace.toml`, which says what a protocol calls its proposals.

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
        // The name and the prefix end up in file names, so their characters are restricted.
        let checked = |written: Option<Spanned<String>>, is_valid: fn(&str) -> bool, message: &str| {
            let Some(written) = written else { return Ok(None) };
            if !is_valid(written.get_ref()) {
                return Err(Finding::new(Code::InvalidConfig, source.place(&written.span()), message));
            }
            Ok(Some(written.into_inner()))
        };
        let name = checked(self.name, is_name, "`name` must be one word of letters, such as `EIP`")?;
        let prefix = checked(
            self.prefix,
            is_prefix,
            "`prefix` must start with a letter and contain only letters, `-` and `_`, such as `eip-`",
        )?;
        let defaults = name.map_or_else(Conventions::default, |name| Conventions::called(&name));
        let tidy = |folder: String| {
            folder.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
        };
        Ok(Conventions {
            prefix: prefix.map_or(defaults.prefix, |prefix| prefix.to_lowercase()),
            folder: self.folder.map_or(defaults.folder, tidy),
            final_status: self.final_status.unwrap_or(defaults.final_status),
            ..defaults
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
