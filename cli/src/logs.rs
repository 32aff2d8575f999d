//! Logs and progress bars, on standard error.

use std::io::{IsTerminal, Write, stderr, stdout};

use clap::{ArgAction, Args};
use drop7_coordinator::log_targets::{PROGRESS_LOG, UNUSABLE_WORKER_LOG};
use indicatif::ProgressStyle;
use tracing::Span;
use tracing::level_filters::LevelFilter;
use tracing_indicatif::IndicatifLayer;
use tracing_indicatif::span_ext::IndicatifSpanExt;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::prelude::*;

use crate::background::{self, Posted};
use crate::commands::Command;
use crate::output::{terminal_width, wrapped};

#[derive(Args)]
#[command(next_help_heading = "Logs")]
pub(crate) struct LogFlags {
    /// Log more; twice for everything
    #[arg(short, long, global = true, action = ArgAction::Count, conflicts_with = "quiet")]
    verbose: u8,
    /// Log only warnings and errors
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Log one JSON object a line
    #[arg(long, global = true)]
    pub(crate) log_json: bool,
}

impl LogFlags {
    pub(crate) fn start(&self, command: &Command) {
        let level = match self.verbose {
            _ if command.owns_the_screen() => LevelFilter::ERROR,
            0 if self.quiet || command.is_quiet_by_default() => LevelFilter::WARN,
            0 => LevelFilter::INFO,
            1 => LevelFilter::DEBUG,
            _ => LevelFilter::TRACE,
        };
        let mut targets = Targets::new().with_target("drop7", level);
        if matches!(command, Command::Status(_)) {
            targets = targets.with_target(UNUSABLE_WORKER_LOG, LevelFilter::OFF);
        }
        // A server's requests are its clients' business.
        let is_quiet_server = matches!(command, Command::Serve(_)) && self.verbose == 0;
        let shows_bars = !self.log_json && stderr().is_terminal();
        if is_quiet_server || shows_bars {
            targets = targets.with_target(PROGRESS_LOG, LevelFilter::OFF);
        }
        let lines = tracing_subscriber::fmt::layer()
            .with_target(false)
            .log_internal_errors(false);
        let events = filter_fn(|metadata| metadata.is_event());
        let registry = tracing_subscriber::registry().with(targets);
        if self.log_json {
            let lines = lines
                .json()
                .flatten_event(true)
                .with_writer(|| Posted(stderr));
            registry.with(lines.with_filter(events)).init();
        } else if shows_bars {
            let bars = IndicatifLayer::new();
            let between_bars = bars.get_stderr_writer();
            let lines = lines.without_time().with_writer(move || {
                let between_bars = between_bars.clone();
                Posted(move || between_bars.clone())
            });
            registry.with(lines.with_filter(events)).with(bars).init();
        } else {
            let lines = lines.with_ansi(false).with_writer(|| Posted(stderr));
            registry.with(lines.with_filter(events)).init();
        }
    }

    /// Says why the command failed.
    pub(crate) fn report(&self, error: &anyhow::Error) {
        if self.log_json {
            tracing::error!("{error:#}");
        } else {
            tell(&wrapped(&format!("error: {error:#}"), &stderr()));
        }
    }
}

/// Puts a line on standard error, after the logs so far.
pub(crate) fn tell(text: &str) {
    let line = format!("{}\n", text.trim_end());
    background::post(move || drop(stderr().write_all(line.as_bytes())));
}

/// Writes to standard output, with the bars out of its way if they share a terminal.
pub(crate) fn aside<T>(write: impl FnOnce() -> T) -> T {
    if stdout().is_terminal() {
        tracing_indicatif::suspend_tracing_indicatif(write)
    } else {
        write()
    }
}

/// What is drawn again and again. Drawing it waits for the terminal, so that is done in the background.
struct Live(Span);

impl Live {
    fn new(template: &str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let live = Self(tracing::info_span!("live"));
        live.change(move |span| {
            span.pb_set_style(&style);
            span.pb_start();
        });
        live
    }

    fn change(&self, change: impl FnOnce(&Span) + Send + 'static) {
        if stderr().is_terminal() {
            let span = self.0.clone();
            background::post(move || change(&span));
        }
    }
}

impl Drop for Live {
    /// A result must not be printed into what is about to be wiped.
    fn drop(&mut self) {
        let span = std::mem::replace(&mut self.0, Span::none());
        if stderr().is_terminal() {
            background::post(move || drop(span));
            background::flush();
        }
    }
}

/// Lines that are drawn again and again, only on a terminal, and removed when dropped.
pub(crate) struct Panel(Live);

impl Panel {
    pub(crate) fn new() -> Self {
        Self(Live::new("{msg}"))
    }

    /// `draw` is given the terminal's width.
    pub(crate) fn show(&self, draw: impl FnOnce(usize) -> String) {
        if let Some(width) = terminal_width(&stderr()) {
            let text = draw(width);
            self.0.change(move |span| span.pb_set_message(&text));
        }
    }
}

/// A progress bar, shown only on a terminal and removed when dropped.
pub(crate) struct Bar(Live);

impl Bar {
    pub(crate) fn new() -> Self {
        Self(Live::new("{bar:24} {wide_msg}"))
    }

    pub(crate) fn count(&self, done: usize, total: usize, things: &str) {
        self.show(
            done as u64,
            total as u64,
            &format!("{done}/{total} {things}"),
        );
    }

    pub(crate) fn show(&self, done: u64, total: u64, message: &str) {
        let message = message.to_owned();
        self.0.change(move |span| {
            span.pb_set_length(total);
            span.pb_set_position(done);
            span.pb_set_message(&message);
        });
    }
}
