//! The user's options for `sbatch`, of which some would break the chain of jobs.

use std::env;

use crate::ClusterError;

/// An option that cannot be passed on, in all its spellings.
struct Reserved {
    /// `sbatch` also takes any beginning of these.
    long: &'static [&'static str],
    short: Option<char>,
    variable: Option<&'static str>,
    instead: &'static str,
}

#[rustfmt::skip]
const RESERVED: [Reserved; 5] = [
    Reserved { long: &["array"], short: Some('a'), variable: Some("SBATCH_ARRAY_INX"),
        instead: "‹tasks› and ‹max_jobs› shape the array" },
    Reserved { long: &["chdir", "workdir"], short: Some('D'), variable: None,
        instead: "jobs run in the current folder" },
    Reserved { long: &["clusters"], short: Some('M'), variable: Some("SBATCH_CLUSTERS"),
        instead: "set SLURM_CLUSTERS, so that squeue looks there too" },
    Reserved { long: &["wait"], short: Some('W'), variable: Some("SBATCH_WAIT"),
        instead: "Outflank waits unless it has ‹detach›" },
    Reserved { long: &["wrap"], short: None, variable: None,
        instead: "Outflank writes the script" },
];

/// The short options that take no value, so that another may follow in the same word.
const SWITCHES: [char; 7] = ['h', 'H', 'O', 'Q', 's', 'v', 'V'];

impl Reserved {
    fn is_named_by(&self, word: &str) -> bool {
        match (word.strip_prefix("--"), word.strip_prefix('-')) {
            (Some(long), _) => {
                let name = long.split('=').next().unwrap_or(long);
                !name.is_empty() && self.long.iter().any(|long| long.starts_with(name))
            }
            (None, Some(shorts)) => {
                self.short.is_some_and(|it| shorts.trim_start_matches(SWITCHES).starts_with(it))
            }
            (None, None) => false,
        }
    }
}

/// The words of a user's options for `sbatch`, or what is wrong with them.
pub fn sbatch_options(text: &str) -> Result<Vec<String>, String> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    if words.first().is_some_and(|word| !word.starts_with('-')) {
        return Err("write options as sbatch takes them, such as '--time=60'".into());
    }
    match RESERVED.iter().find(|option| words.iter().any(|word| option.is_named_by(word))) {
        Some(Reserved { long, instead, .. }) => {
            Err(format!("--{} cannot be passed on; {instead}", long[0]))
        }
        None => Ok(words),
    }
}

/// Refuses the variables that `sbatch` would take for such options.
pub fn check_environment() -> Result<(), ClusterError> {
    for Reserved { variable, instead, .. } in RESERVED {
        if let Some(name) = variable.filter(|name| env::var_os(name).is_some()) {
            return Err(ClusterError::Variable(name, instead));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_split_as_a_shell_would_and_ours_are_refused_in_any_spelling() {
        let words = sbatch_options("-pa --comment='a b' --wait-all-nodes=1 --cluster-constraint=x")
            .unwrap();
        assert_eq!(words, ["-pa", "--comment=a b", "--wait-all-nodes=1", "--cluster-constraint=x"]);
        let spellings =
            ["--arr=0-3", "--cluster b", "--chd=/", "--workdir=/", "-vW", "-HMb", "--wr=x"];
        for text in ["-p a --array=0-3", "-a0-3", "--wait", "partition=long", "-p 'a"]
            .iter()
            .chain(&spellings)
        {
            assert!(sbatch_options(text).is_err(), "{text}");
        }
    }
}
