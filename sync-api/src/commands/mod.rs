//! What each subcommand does.

mod errand;
mod password;
mod serve;
mod unpublish;

use std::path::Path;

pub use password::reset_password;
pub use serve::serve;
pub use unpublish::{Target, unpublish};

use crate::config::DataFolder;
use crate::store;

pub fn backup(data: &DataFolder, file: &Path) -> anyhow::Result<()> {
    let summary = store::backup(&data.path()?, file)?;
    println!("Backed up {summary} to {}", file.display());
    Ok(())
}

pub fn restore(data: &DataFolder, file: &Path) -> anyhow::Result<()> {
    let (summary, replaced) = store::restore(&data.path()?, file)?;
    println!("Restored {summary}. Devices will merge what they have into it.");
    if let Some(replaced) = replaced {
        println!("The database that was there is now {}", replaced.display());
    }
    Ok(())
}
