//! `import`, which lays modules of the library under all other content.

use std::collections::BTreeSet;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use townsfolk_core::spelling::same;

use crate::built_in::LIBRARY;
use crate::read::source::{Diagnostic, SourceFile, SourceFiles, whole_word};
use crate::suggest::nearest;

/// The [`layer`](SourceFile::layer) of the imported modules.
pub(crate) const LIBRARY_LAYER: usize = 0;
/// The name that stands for every module.
const EVERY_MODULE: &str = "common";

/// The name and the text of each module of the library.
pub(crate) fn modules() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIBRARY.iter().map(|(file, text)| (file.trim_end_matches(".toml"), *text))
}

/// All that an `import` can name.
pub(crate) fn importable<'a>() -> impl Iterator<Item = &'a str> {
    modules().map(|(name, _)| name).chain([EVERY_MODULE]).map(|name| -> &'a str { name })
}

/// `content`, after the modules that it imports and the modules that those import.
///
/// The modules come in the library's order, so that the order of the imports changes nothing.
pub(crate) fn with_modules(content: SourceFiles) -> SourceFiles {
    let tomls = content.0.iter().filter(|source| source.is_toml());
    let (mut unread, mut imported) =
        (Vec::from_iter(tomls.map(|source| source.text.as_str())), BTreeSet::new());
    while let Some(text) = unread.pop() {
        for name in imports_in(text) {
            let named = modules().filter(|(module, _)| stands_for(name.get_ref(), module));
            unread.extend(named.filter(|(module, _)| imported.insert(*module)).map(|it| it.1));
        }
    }
    let mut sources = SourceFiles::default();
    for (module, text) in modules().filter(|(module, _)| imported.contains(module)) {
        sources.push(LIBRARY_LAYER, module, text);
    }
    let shift = sources.0.last().map_or(0, |last| last.start + last.text.len() + 1);
    sources.0.extend(content.0.into_iter().map(|mut source: SourceFile| {
        source.start += shift;
        source
    }));
    sources
}

/// Whether importing `name` imports `module` directly.
pub(crate) fn stands_for(name: &str, module: &str) -> bool {
    same(name, module) || same(name, EVERY_MODULE)
}

/// What a TOML file means to import, with spans in `text`.
///
/// It reads past mistakes, so that one mistake does not make every task of a module unknown too.
pub(crate) fn imports_in(text: &str) -> Vec<Spanned<String>> {
    if whole_word(&text.to_ascii_lowercase(), "import").is_none() {
        return Vec::new();
    }
    let mut tree = DeTable::parse_recoverable(text).0.into_inner();
    let mut names = top_level(&tree);
    names.extend(take_misplaced(&mut tree).iter().flat_map(names_in));
    names
}

/// Reports each unknown module that `tree` imports. Also reports and drops an `import` that is inside a table.
pub(crate) fn check(tree: &mut DeTable<'_>) -> Vec<Diagnostic> {
    let unknown = top_level(tree).into_iter().filter(|name| !is_importable(name)).map(|name| {
        let hint = match nearest(name.get_ref().trim_end_matches(".toml"), importable()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("you can import `{}`", Vec::from_iter(importable()).join("`, `")),
        };
        let message = format!("the library has no module `{}`; {hint}", name.get_ref());
        Diagnostic { span: name.span(), message }
    });
    let misplaced = take_misplaced(tree).into_iter().map(|list| Diagnostic {
        span: list.span(),
        message: "this `import` is inside a table; move it above the file's first [heading]".into(),
    });
    unknown.chain(misplaced).collect()
}

fn is_importable(name: &Spanned<String>) -> bool {
    importable().any(|known| same(known, name.get_ref()))
}

fn top_level(tree: &DeTable<'_>) -> Vec<Spanned<String>> {
    let imports = tree.iter().filter(|(key, _)| same(key.get_ref(), "import"));
    imports.flat_map(|(_, value)| names_in(value)).collect()
}

/// The texts in a list, or a text that stands alone.
fn names_in(value: &Spanned<DeValue<'_>>) -> Vec<Spanned<String>> {
    let items = value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| &items[..]);
    let name = |item: &Spanned<DeValue<'_>>| {
        Some(Spanned::new(item.span(), item.get_ref().as_str()?.to_owned()))
    };
    items.iter().filter_map(name).collect()
}

/// Takes out each list of modules that was written below a heading, where TOML makes it a field of that table.
fn take_misplaced<'a>(tree: &mut DeTable<'a>) -> Vec<Spanned<DeValue<'a>>> {
    let mut unopened = Vec::from_iter(tree.iter_mut().map(|(_, value)| value.get_mut()));
    let mut lists = Vec::new();
    while let Some(value) = unopened.pop() {
        match value {
            DeValue::Array(items) => unopened.extend(items.iter_mut().map(Spanned::get_mut)),
            DeValue::Table(table) => {
                let is_modules = |list: &Spanned<DeValue<'_>>| {
                    list.get_ref().is_array() && names_in(list).iter().any(is_importable)
                };
                if table.get("import").is_some_and(is_modules) {
                    lists.extend(table.remove("import"));
                }
                unopened.extend(table.iter_mut().map(|(_, value)| value.get_mut()));
            }
            _ => {}
        }
    }
    lists
}
