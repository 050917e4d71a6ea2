//! Making the ids of pairs agree with the other files on whether they name each item's table.

use clusterscore::building::compound::{is_compound_id, table_of};
use clusterscore::{Label, LabelList, Result};

use crate::base::options::{ReadOptions, Tables};
use crate::guess::ends::names_two_tables;
use crate::guess::error::Unclear;
use crate::guess::tables::{Listed, TableCount, count_tables};
use crate::readers::labels::error::LabelsError;
use crate::readers::labels::pairs::ReadPairs;

/// How the clusterings that are not pairs name their items.
pub enum OtherIds<'a> {
    /// There are no such clusterings.
    None,
    /// By one column, or by row number.
    Plain,
    /// By a table and an id within it.
    WithTables(&'a LabelList),
}

/// Gives the ids of each file their tables, or takes those away.
pub fn settle_tables(
    files: &mut [&mut ReadPairs],
    others: &OtherIds<'_>,
    options: &ReadOptions,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let has_plain_pairs = files.iter().any(|file| !file.names_tables());
    match &options.tables {
        Some(_) if !has_plain_pairs => return Err(LabelsError::TablesOfNoPairs.into()),
        Some(Tables::Two(names)) => {
            name_tables(files, names);
            return Ok(());
        }
        _ => {}
    }
    let unclear = |file: &ReadPairs, known| Unclear::Tables { name: file.schema.source_name(), known };
    let plain = files.iter().position(|file| !file.names_tables());
    if let OtherIds::WithTables(ids) = others
        && let Some(plain) = plain
        && !files[plain].sources[0].iter().take(1).all(is_compound_id)
    {
        return Err(unclear(files[plain], two_names(ids.iter().filter_map(table_of))).into());
    }

    let has_own_columns = !options.source_columns.is_empty();
    if !has_own_columns && (has_plain_pairs || matches!(others, OtherIds::Plain)) {
        for index in 0..files.len() {
            if files[index].names_tables() && !files[index].drop_tables() {
                let Some(plain) = plain else { continue };
                let file = &files[index];
                let known = two_names(file.sources[0].iter().chain(file.targets[0].iter()));
                return Err(unclear(files[plain], known).into());
            }
        }
    }

    // A label for each item shows that an id means one item.
    if options.tables.is_none()
        && matches!(others, OtherIds::None)
        && !files.iter().any(|file| file.names_tables())
    {
        match count(files) {
            Some(TableCount::One) => {}
            Some(TableCount::Two) => name_tables(files, &Tables::left_and_right()),
            None => return Err(unclear(files[0], None).into()),
        }
    }
    Ok(())
}

fn name_tables(files: &mut [&mut ReadPairs], names: &[String; 2]) {
    for file in files.iter_mut().filter(|file| !file.names_tables()) {
        file.tables = Some(names.clone());
    }
}

/// The first two different names.
fn two_names<'a>(mut tables: impl Iterator<Item = Label<'a>>) -> Option<[String; 2]> {
    let first = tables.next()?;
    let second = tables.find(|&table| table != first)?;
    Some([first.to_string(), second.to_string()])
}

fn count(files: &[&mut ReadPairs]) -> Option<TableCount> {
    if files.iter().all(|file| names_two_tables(&file.schema, &file.columns.ends)) {
        return Some(TableCount::Two);
    }
    let is_stated = files.iter().any(|file| file.columns.is_stated);
    let is_expected = is_stated || files.iter().all(|file| file.is_judged());
    let lists = files.iter().map(|file| Listed { sources: &file.sources[0], targets: &file.targets[0] });
    count_tables(&lists.collect::<Vec<_>>(), is_expected)
}
