//! The library's folders are layers, and no modules of any crate use each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

/// Lowest first. Each may use only those before it.
const LAYERS: [&str; 8] = ["base", "labels", "dataset", "table", "geometry", "evidence", "metrics", "tasks"];

const CRATES: [&str; 5] =
    ["clusterscore", "clusterscore-io", "clusterscore-report", "clusterscore-cli", "clusterscore-py"];

/// A module's names from the crate's root down.
type Module = Vec<String>;

/// For each module, the modules that it names.
type Uses = BTreeMap<Module, BTreeSet<Module>>;

/// The code of each module under `folder`, without its comments and tests.
fn read_modules(folder: &Path, parent: &Module, modules: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        if !["mod", "lib", "main"].contains(&name) {
            module.push(name.into());
        }
        if name == "tests" {
            continue;
        }
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|line| !line.starts_with("mod tests {"));
            let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            modules.entry(module).or_default().push_str(&code.join("\n"));
        }
    }
}

/// The paths in some code, such as `super::rules::Noise`. A path with braces gives one for each entry.
fn paths_in(code: &str) -> Vec<String> {
    let path = Regex::new(r"(?:^|[^\w:$])((?:[a-z_]+::)+)(?:\{([^}]*)\}|(\w+))").unwrap();
    // `pub(in path)` says who may use an item, and uses nothing itself.
    let code = Regex::new(r"pub\(in [^)]*\)").unwrap().replace_all(code, "");
    let mut paths = Vec::new();
    for found in path.captures_iter(&code) {
        let ends = found.get(2).or(found.get(3)).unwrap().as_str();
        for end in ends.split(',').filter(|end| !end.trim().is_empty()) {
            paths.push(format!("{}{}", &found[1], end.trim()));
        }
    }
    paths
}

/// The innermost module on a path that is written in `from`.
fn resolve(path: &str, from: &Module, modules: &BTreeMap<Module, String>) -> Module {
    let mut module = from.clone();
    for name in path.split("::") {
        match name {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ => {
                module.push(name.into());
                if !modules.contains_key(&module) {
                    module.pop();
                    break;
                }
            }
        }
    }
    module
}

fn uses_of(name: &str) -> Uses {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
    let mut modules = BTreeMap::new();
    read_modules(&source, &Module::new(), &mut modules);
    let mut uses = Uses::new();
    for (module, code) in &modules {
        // An exported macro can be named only through the root.
        let paths = paths_in(code).into_iter().filter(|path| path != "crate::choice");
        let named = paths.map(|path| resolve(&path, module, &modules));
        uses.insert(module.clone(), named.filter(|other| other != module).collect());
    }
    uses
}

/// Some modules of which each uses the next, and the last uses the first.
fn a_circle(mut uses: Uses) -> Option<Vec<String>> {
    // Strike out modules that use none of the rest. From whatever remains, any walk comes back on itself.
    loop {
        let remaining: BTreeSet<Module> = uses.keys().cloned().collect();
        uses.retain(|_, named| !named.is_disjoint(&remaining));
        if uses.len() == remaining.len() {
            break;
        }
    }
    let mut module = uses.keys().next()?;
    let mut walk = Vec::new();
    while !walk.contains(&module) {
        walk.push(module);
        module = uses[module].iter().find(|other| uses.contains_key(*other))?;
    }
    Some(walk.into_iter().skip_while(|&step| step != module).map(|step| step.join("::")).collect())
}

#[test]
fn each_layer_uses_only_those_below_it() {
    let height =
        |module: &Module| LAYERS.iter().position(|layer| module.first().is_some_and(|name| name == layer));
    let mut heights_seen = BTreeSet::new();
    for (module, named) in uses_of("clusterscore").iter().filter(|(module, _)| !module.is_empty()) {
        let own = height(module).unwrap_or_else(|| panic!("{module:?} is in no layer"));
        for other in named {
            // The root has no height, so its re-exports cannot hide a use.
            assert!(height(other).is_some_and(|height| height <= own), "{module:?} uses {other:?}");
            heights_seen.insert(height(other));
        }
    }
    assert_eq!(heights_seen.len(), LAYERS.len());
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    for name in CRATES {
        let uses = uses_of(name);
        assert!(uses.values().flatten().count() > 10, "{name}");
        assert_eq!(a_circle(uses), None, "in {name}");
    }
}

#[test]
fn a_circle_is_found() {
    let module = |name: &str| vec![name.to_owned()];
    let edges = [("a", "b"), ("b", "c"), ("c", "b"), ("d", "a")];
    let uses = edges.map(|(from, to)| (module(from), BTreeSet::from([module(to)])));
    assert_eq!(a_circle(uses.into()).unwrap(), ["b", "c"]);
}
