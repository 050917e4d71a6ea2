//! How Python names options and tasks in errors and notes.

use clusterscore::wording::{Remedy, Setting, Task, Wording};

/// Options are keyword arguments, and tasks are functions.
pub struct Keywords;

impl Wording for Keywords {
    fn name(&self, remedy: &Remedy) -> Option<String> {
        match remedy {
            Remedy::Set { setting, .. } | Remedy::SetEach { setting, .. } if !is_keyword(*setting) => None,
            Remedy::Set { setting, value: Some(value) } => Some(format!("{}=\"{value}\"", setting.name())),
            Remedy::Set {
                setting: setting @ (Setting::ByPosition | Setting::ByRowNumber | Setting::Overlapping),
                ..
            } => Some(format!("{}=True", setting.name())),
            Remedy::Set { setting, value: None } => Some(setting.name().into()),
            Remedy::SetEach { setting, values } => Some(format!("{}={values:?}", setting.name())),
            Remedy::Use(Task::Evaluate) => Some("evaluate".into()),
            Remedy::Use(Task::Internal) => Some("internal".into()),
            Remedy::Use(Task::Metrics) => Some("clusterscore.metrics()".into()),
        }
    }

    /// Every option that Python lacks is about reading a file.
    fn instead_of(&self, _: &Remedy) -> Option<&'static str> {
        Some("To say how a file should be read, load it yourself and pass its columns.")
    }
}

fn is_keyword(setting: Setting) -> bool {
    !matches!(setting, Setting::CountColumn | Setting::Dim)
}
