//! The options for a proof that was written for CBMC.

use std::path::PathBuf;

pub const USUAL_OBJECT_BITS: u32 = 8;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct CbmcOptions {
    /// Read the harness by CBMC's conventions, and make CBMC's checks
    #[arg(id = "cbmc", long, conflicts_with_all = ["property", "all_functions"], help_heading = "C")]
    pub is_on: bool,

    /// With --cbmc: drop this function's body, so that another definition takes its calls
    #[arg(long, value_name = "FUNCTION", value_delimiter = ',', requires = "cbmc")]
    #[arg(help_heading = "C", hide_short_help = true)]
    remove_body: Vec<String>,

    /// With --cbmc: drop bodies only from this input
    #[arg(long, value_name = "FILE", requires = "cbmc")]
    #[arg(help_heading = "C", hide_short_help = true)]
    remove_from: Vec<PathBuf>,

    /// With --cbmc: the bits of a pointer that name its block. A larger block than the others can
    /// address is never allocated [default: 8]
    #[arg(long, value_name = "N", requires = "cbmc")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..64))]
    #[arg(help_heading = "C", hide_short_help = true)]
    object_bits: Option<u32>,
}

impl CbmcOptions {
    pub fn config(&self) -> Option<allpaths_c::Cbmc> {
        self.is_on.then(|| allpaths_c::Cbmc {
            object_bits: self.object_bits.unwrap_or(USUAL_OBJECT_BITS),
            removed_bodies: self.remove_body.clone(),
            removed_from: self.remove_from.clone(),
        })
    }

    /// What is the same wherever the sources lie.
    pub fn without_folders(self) -> CbmcOptions {
        let names = self.remove_from.iter().filter_map(|path| path.file_name());
        CbmcOptions { remove_from: names.map(PathBuf::from).collect(), ..self }
    }
}
