//! The changes that a migration makes to values, by the name of their type in the old schema.
#![allow(dead_code, reason = "a migration uses only the kinds of step that it needs")]

use std::collections::BTreeMap;

use super::saved_value::{Mismatch, SavedValue};
use super::schema::{Name, Schema};

/// A step applies to every value of its type, in whatever record that value is.
///
/// The steps for one type run in the order in which they were added. The values inside have had their own
/// steps by then. Wherever a step takes a field, a path such as `"will.goal"` will do.
#[derive(Default)]
pub(super) struct Steps(BTreeMap<Name, Vec<StepFn>>);

type StepFn = Box<dyn Fn(&mut SavedValue) -> Result<(), Mismatch>>;

impl Steps {
    /// Renames a field. With paths, it moves the field into or out of an inner struct.
    pub(super) fn rename_field(&mut self, of: Name, old: Name, new: Name) {
        self.change(of, move |value| value.take(old).and_then(|field| value.put(new, field)));
    }

    pub(super) fn rename_variant(&mut self, of: Name, old: Name, new: Name) {
        self.change(of, move |value| {
            let SavedValue::Variant(name, _) = value else { return Err(value.is_not("a variant")) };
            if *name == old {
                *name = new;
            }
            Ok(())
        });
    }

    /// Adds a field, which has the value `initial` in every old world.
    pub(super) fn add_field(&mut self, of: Name, field: Name, initial: impl Into<SavedValue>) {
        let initial = initial.into();
        self.change(of, move |value| value.put(field, initial.clone()));
    }

    pub(super) fn drop_field(&mut self, of: Name, field: Name) {
        self.change(of, move |value| value.take(field).map(drop));
    }

    /// Moves `fields` into a new struct, which becomes the field `group`.
    pub(super) fn group_fields(&mut self, of: Name, group: Name, fields: &'static [Name]) {
        self.change(of, move |value| {
            let mut inner = SavedValue::of([]);
            for path in fields {
                let name = path.rsplit_once('.').map_or(*path, |(_, name)| name);
                inner.put(name, value.take(path)?)?;
            }
            value.put(group, inner)
        });
    }

    /// Replaces the field `group`, which is a struct, with that struct's own fields.
    pub(super) fn ungroup_fields(&mut self, of: Name, group: Name) {
        self.change(of, move |value| {
            let mut inner = value.take(group)?;
            inner.fields_mut()?.drain(..).try_for_each(|(name, field)| value.put(name, field))
        });
    }

    /// Turns a tuple struct into a struct with these `fields`, in order.
    pub(super) fn name_fields(&mut self, of: Name, fields: &'static [Name]) {
        self.change(of, move |value| {
            let items = std::mem::take(value.items_mut()?);
            if items.len() != fields.len() {
                return Err(Mismatch::new(format!("there are {} values to name", items.len())));
            }
            *value = SavedValue::of(fields.iter().copied().zip(items));
            Ok(())
        });
    }

    /// Makes any other change.
    pub(super) fn change(
        &mut self,
        of: Name,
        step: impl Fn(&mut SavedValue) -> Result<(), Mismatch> + 'static,
    ) {
        self.0.entry(of).or_default().push(Box::new(step));
    }

    /// Runs the steps for a `value` whose type is named `of`.
    pub(super) fn apply(&self, of: Name, value: &mut SavedValue) -> Result<(), Mismatch> {
        let mut steps = self.0.get(of).into_iter().flatten();
        steps.try_for_each(|step| step(value).map_err(|it| it.within(format_args!(" ({of})"))))
    }

    /// Fails if a step is for a type that `old` does not have, since that step would never run.
    pub(super) fn check(&self, old: &Schema) -> Result<(), Mismatch> {
        match self.0.keys().find(|of| old.types.iter().all(|(name, _)| name != *of)) {
            Some(of) => Err(Mismatch::new(format!("the old schema has no type `{of}`"))),
            None => Ok(()),
        }
    }
}
