//! The learning loop, its run folder and its report.
