//! A dict is the term `'$dict'(Tag, Pairs)`, each pair being `Key:Value`. With their keys in order,
//! two such terms unify when the dicts do.

use clpconc_term::{Term, atom};

pub fn with_sorted_dicts(term: &Term) -> Term {
    let term = term.map_args(with_sorted_dicts);
    let ("$dict", [tag, pairs]) = term.parts() else { return term };
    let Some(mut pairs) = pairs.as_list() else { return term };
    pairs.sort_by_key(|pair| pair.args().first());
    Term::compound(atom!("$dict"), [tag.clone(), Term::list(pairs.into_iter().cloned())])
}

/// The keys and values, if these arguments of `'$dict'` make a dict whose keys are in order.
pub fn entries<'t>(tag: &Term, pairs: &'t Term) -> Option<Vec<(&'t Term, &'t Term)>> {
    let is_name = |term: &Term| term.as_atom().is_some() && *term != Term::NIL;
    let entry = |pair: &'t Term| match pair.parts() {
        (":", [key, value]) if is_name(key) || key.as_integer().is_some() => Some((key, value)),
        _ => None,
    };
    let entries: Vec<_> = pairs.as_list()?.into_iter().map(entry).collect::<Option<_>>()?;
    let is_tagged = is_name(tag) || matches!(tag, Term::Variable(_));
    (is_tagged && entries.is_sorted_by(|a, b| a.0 < b.0)).then_some(entries)
}
