//! The names of axes, by which xarray ties a group's arrays together.

use foldhash::{HashMap, HashSet};

use crate::Finding;
use crate::array::{Axis, Object};
use crate::tree::{Form, Node, Path};

/// A list with one for each axis, if any has a name.
pub fn names(form: &Form) -> Option<Object> {
    let name = |axis: &Axis| axis.name.clone().map_or(Object::None, Object::Text);
    let is_named = form.axes.iter().any(|axis| axis.name.is_some());
    is_named.then(|| Object::List(form.axes.iter().map(name).collect()))
}

/// A warning for each dimension that was cut or reordered in some of a group's arrays only.
pub fn clashes(children: &[(String, Node)], group: &Path) -> Vec<Finding> {
    let (mut first_seen, mut reported) = (HashMap::default(), HashSet::default());
    let mut warnings = Vec::new();
    for (name, child) in children {
        let Some(array) = child.as_array() else { continue };
        for (position, (axis, &len)) in
            array.form().axes.iter().zip(&array.form().shape).enumerate()
        {
            let Some(dimension) = &axis.name else { continue };
            let is_in_place = position > 0 || array.selection().iter().eq(0..len);
            let (other, theirs) =
                *first_seen.entry(dimension).or_insert((name, (len, is_in_place)));
            if theirs != (len, is_in_place) && reported.insert(dimension) {
                let message = format!(
                    "The dimension \"{dimension}\" no longer has the same positions here as in \"{other}\", so xarray will refuse or misalign them. Only the first axis of the table's columns was cut."
                );
                warnings.push(Finding::new("dimension-mismatch", &group.join(name), message));
            }
        }
    }
    warnings
}
