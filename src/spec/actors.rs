//! Works out which actors a statement applies to, from the grammatical subject of its keyword.

use indexmap::IndexSet;

use super::{SentenceId, Spec, page::Page};
use crate::text::{actor::Actors, keyword::Keyword, words};

impl Spec {
    pub(crate) fn actors_of(&self, id: SentenceId) -> Vec<&str> {
        self.page(id.page).actors_of(id.index, &self.conventions.actors)
    }
}

impl Page {
    /// Lists the actors that must follow a statement, in the order in which it names them.
    ///
    /// In "If a client sends an old key, the server MUST reject it", that is the server. The list is empty when the
    /// statement does not say, as in "Keys MUST be unique".
    pub(crate) fn actors_of<'a>(&self, index: usize, actors: &'a Actors) -> Vec<&'a str> {
        let Some(level) = self.sentences[index].level else { return Vec::new() };
        let mut clauses = self.clauses_of(index);
        let is_own_keyword = |word: &&str| Keyword::parse(word).is_some_and(|keyword| keyword.level == level);
        let with_keyword = |(at, clause): (usize, &Vec<&str>)| Some((at, clause.iter().position(is_own_keyword)?));
        let Some((last, keyword)) = clauses.iter().enumerate().find_map(with_keyword) else { return Vec::new() };
        let predicate = clauses[last].split_off(keyword);
        clauses.truncate(last + 1);
        // In "A client MAY log the server's output and MUST discard it", the two keywords have one subject.
        let continues = clauses[last].last().is_none_or(|word| matches!(*word, "and" | "but" | "or"));
        let any_keyword = |(at, clause): (usize, &Vec<&str>)| Some((at, clause.iter().rposition(is_keyword)?));
        if continues && let Some((earlier, keyword)) = clauses.iter().enumerate().rev().find_map(any_keyword) {
            clauses[earlier].truncate(keyword);
            clauses.truncate(earlier + 1);
        }

        if let ["be", _, rest @ ..] = &predicate[1..]
            && let Some(by) = rest.iter().position(|&word| word == "by")
            && let agents @ [_, ..] = &in_subject(&rest[by + 1..], actors)[..]
        {
            return agents.to_vec();
        }
        // A rule often follows a condition or another clause without a comma: "If a client asks the server MUST answer".
        let own = &clauses[clauses.len() - 1];
        if opens_with_condition(own) || own.iter().take_while(|word| !starts_modifier(word)).any(is_verb) {
            let just_before = (0..own.len()).find_map(|at| {
                actors.at_start_of(&own[at..]).filter(|name| at + words::split(name).count() == own.len())
            });
            if let Some(actor) = just_before {
                return vec![actor];
            }
        }
        let mut main_clauses =
            clauses.iter().rev().filter(|clause| !clause.is_empty() && !opens_with_condition(clause));
        match main_clauses.next() {
            // In "If a server has no key, it MUST stop", the pronoun refers to the first actor.
            Some(main) if matches!(main[0], "it" | "they") => {
                let all = clauses.concat();
                (0..all.len()).filter_map(|at| actors.at_start_of(&all[at..])).take(1).collect()
            }
            Some(main) => in_subject(main, actors),
            // The lead-in "For servers:" names the actor of the bullets under it.
            None => clauses[0].strip_prefix(&["for"]).map_or(Vec::new(), |rest| in_subject(rest, actors)),
        }
    }

    /// Splits the normal words of a sentence and its lead-ins at punctuation. Asides in parentheses are left out.
    fn clauses_of(&self, index: usize) -> Vec<Vec<&str>> {
        let mut clauses = Vec::new();
        for sentence in self.phrase_of(index) {
            let text = self.text_of(sentence);
            let (mut clause, mut end, mut is_in_aside) = (Vec::new(), 0, false);
            for (span, word) in words::spans(text).into_iter().zip(words::split(self.keyword_words_of(sentence))) {
                let gap = text.get(end..span.start).unwrap_or_default();
                is_in_aside = gap.rfind(['(', ')']).map_or(is_in_aside, |at| gap[at..].starts_with('('));
                if !is_in_aside && gap.contains([',', ';', ':', '—']) {
                    clauses.push(std::mem::take(&mut clause));
                }
                // "and" or "then" at the start of a clause is not a part of its subject.
                let is_conjunction = clause.is_empty() && matches!(word, "and" | "but" | "or" | "so" | "then");
                if !is_conjunction && (!is_in_aside || Keyword::parse(word).is_some()) {
                    clause.push(word);
                }
                end = span.end;
            }
            clauses.push(clause);
        }
        clauses
    }
}

/// Lists the actors in the noun phrase that a clause starts with. "Clients and servers that log" has two.
fn in_subject<'a>(clause: &[&str], actors: &'a Actors) -> Vec<&'a str> {
    let is_in_subject = |word: &&&str| !starts_modifier(word) && !is_verb(word);
    let subject = &clause[..clause.iter().take_while(is_in_subject).count()];
    let first_actor = |noun: &[&str]| (0..noun.len()).find_map(|at| actors.at_start_of(&noun[at..]));
    let named: IndexSet<&str> = subject.split(|word| matches!(*word, "and" | "or")).filter_map(first_actor).collect();
    named.into_iter().collect()
}

fn is_keyword(word: &&str) -> bool {
    Keyword::parse(word).is_some()
}

/// Whether a word is a keyword or a common auxiliary verb. The words before it are then a clause of their own.
fn is_verb(word: &&str) -> bool {
    is_keyword(word) || matches!(*word, "is" | "are" | "does" | "do" | "has" | "have" | "can" | "cannot")
}

fn opens_with_condition(clause: &[&str]) -> bool {
    clause.first().is_some_and(|word| starts_modifier(word))
}

/// Whether a word starts a condition or a description, as "if", "from" and "that" do.
#[rustfmt::skip]
fn starts_modifier(word: &str) -> bool {
    matches!(word,
        "if" | "when" | "whenever" | "unless" | "while" | "once" | "until" | "after" | "before" | "because" | "since" | "as"
        | "that" | "which" | "who" | "whose" | "where" | "including"
        | "of" | "for" | "from" | "to" | "by" | "with" | "without" | "in" | "on" | "upon" | "at" | "between" | "during")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_actor_is_the_subject_of_the_strongest_keyword() {
        let actors = Actors::new(&["client", "server", "proxy", "Authorization Server"]);
        let cases = [
            ("Proxies MUST log it.", "proxy"),
            ("If a client sends an old key, the server MUST reject it.", "server"),
            ("If a client sends an old key the server MUST reject it.", "server"),
            ("Servers that hear from a client MUST answer.", "server"),
            ("Servers, when asked by a client, MUST answer.", "server"),
            ("A server (but not a client) MUST answer.", "server"),
            ("If the server cannot reach a client, it MUST stop.", "server"),
            ("Clients MAY retry, and servers MUST allow that.", "server"),
            ("Clients MAY retry and MUST then wait.", "client"),
            ("A client MAY log, keep, or drop a server's output and SHOULD ignore it.", "client"),
            ("The server does not know it and clients MUST stop.", "client"),
            ("For servers: MUST log it.", "server"),
            ("Both clients and servers MUST log it.", "client, server"),
            ("Authorization servers MUST sign it.", "authorization server"),
            ("The key MUST be chosen by the client.", "client"),
            ("Requests from a client MUST have an id.", ""),
            ("If a client asks, the key MUST change.", ""),
            ("Servers do log it.", ""),
        ];
        for (sentence, expected) in cases {
            assert_eq!(Page::of(sentence).actors_of(0, &actors).join(", "), expected, "{sentence}");
        }
        assert_eq!(Page::of("A server MUST:\n\n- answer the client").actors_of(1, &actors), ["server"]);
    }
}
