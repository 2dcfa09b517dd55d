//! Reads the declarations of Python modules, as `ruff format` lays them out.

use std::collections::HashMap;

/// A model's field with its annotation, or an enum's member with its value.
pub struct Member {
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub struct Class {
    bases: Vec<String>,
    /// Without those of its bases.
    pub members: Vec<Member>,
}

#[derive(Default)]
pub struct Contracts {
    classes: HashMap<String, Class>,
    aliases: HashMap<String, String>,
}

impl Contracts {
    pub fn read(modules: &[&str]) -> Self {
        let mut contracts = Self::default();
        let mut open = None;
        for line in modules.iter().flat_map(|module| statements(module)) {
            if let Some(head) = line.strip_prefix("class ") {
                let mut words = names(head).map(str::to_owned);
                open = words.next();
                let class = Class { bases: words.collect(), members: Vec::new() };
                contracts.classes.extend(open.clone().zip(Some(class)));
            } else if let Some(inner) = line.strip_prefix("    ") {
                let class = open.as_ref().and_then(|name| contracts.classes.get_mut(name));
                if let Some(class) = class {
                    class.members.extend(member(inner));
                }
            } else {
                open = None;
                contracts.aliases.extend(member(&line).map(|alias| (alias.name, alias.text)));
            }
        }
        contracts
    }

    pub fn class(&self, name: &str) -> Option<&Class> {
        self.classes.get(name)
    }

    pub fn alias(&self, name: &str) -> Option<&str> {
        self.aliases.get(name).map(String::as_str)
    }

    /// A model's fields, with those of its bases.
    pub fn fields(&self, name: &str) -> Vec<&Member> {
        let Some(class) = self.class(name) else { return Vec::new() };
        class.bases.iter().flat_map(|base| self.fields(base)).chain(&class.members).collect()
    }

    /// The values of a `Word` class, or of an alias for a `Literal`.
    pub fn words(&self, name: &str) -> Option<Vec<&str>> {
        match self.class(name) {
            Some(class) if class.bases == ["Word"] => {
                Some(class.members.iter().flat_map(|member| strings(&member.text)).collect())
            }
            _ => Some(strings(self.alias(name)?.strip_prefix("Literal[")?).collect()),
        }
    }
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_in_name(letter)).filter(|name| !name.is_empty())
}

pub fn strings(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn member(statement: &str) -> Option<Member> {
    let (name, rest) = statement.split_at(statement.find(|letter| !is_in_name(letter))?);
    let text = rest.strip_prefix(": ").or_else(|| rest.strip_prefix(" = "))?.split(" = ").next()?;
    let field = !name.is_empty() && name != "model_config" && !text.starts_with("ClassVar");
    field.then(|| Member { name: name.to_owned(), text: text.to_owned() })
}

/// Each statement on one line, with its indent, and without docstrings and comments.
fn statements(module: &str) -> Vec<String> {
    let code: String = module.split(r#"""""#).step_by(2).collect();
    let (mut statements, mut depth) = (Vec::<String>::new(), 0);
    for line in code.lines() {
        let (continues, mut quote, mut end) = (depth > 0, None, line.len());
        for (index, letter) in line.char_indices() {
            match (quote, letter) {
                (Some(opened), _) => quote = (letter != opened).then_some(opened),
                (None, '"' | '\'') => quote = Some(letter),
                (None, '(' | '[' | '{') => depth += 1,
                (None, ')' | ']' | '}') => depth -= 1,
                (None, '#') => {
                    end = index;
                    break;
                }
                _ => {}
            }
        }
        match (statements.last_mut(), line[..end].trim_end()) {
            (_, "") => {}
            (Some(last), rest) if continues => last.push_str(rest.trim_start()),
            (_, statement) => statements.push(statement.to_owned()),
        }
    }
    statements
}

/// An annotation, as far as it says what the JSON looks like.
#[derive(Debug, PartialEq, Eq)]
pub enum Shape<'a> {
    Optional(Box<Self>),
    List(Box<Self>),
    Named(&'a str),
}

impl<'a> Shape<'a> {
    pub fn of(annotation: &'a str) -> Self {
        let annotation = annotation.trim_start_matches('(').trim_end_matches(')').trim();
        if let Some(inner) = annotation.strip_suffix("| None") {
            return Self::Optional(Box::new(Self::of(inner)));
        }
        match annotation.strip_suffix(']').and_then(|open| open.split_once('[')) {
            Some(("list", inner)) => Self::List(Box::new(Self::of(inner))),
            Some(("Annotated", inner)) => Self::of(inner.split(',').next().unwrap_or(inner)),
            Some(("Literal", _)) => Self::Named("str"),
            _ => Self::Named(names(annotation).next().unwrap_or_default()),
        }
    }
}
