//! The calls that the page makes. The page's `types.d.ts` describes their JSON, which is internal.

use outflank_web::{Refusal, Request, Response};
use serde::de::DeserializeOwned;

use super::engine_cache::EngineCache;
use super::{Options, position, records};

pub type Answer = Result<Response, Refusal>;

pub struct Api {
    pub options: Options,
    pub engines: EngineCache,
}

fn read<T: DeserializeOwned>(request: &Request) -> Result<T, Refusal> {
    serde_json::from_slice(&request.body).map_err(Refusal::bad)
}

impl Api {
    pub fn new(options: Options) -> Self {
        Self { options, engines: EngineCache::default() }
    }

    pub fn answer(&self, call: &str, request: &Request) -> Answer {
        match call {
            "setup" => Ok(self.setup()),
            "runs" => Ok(self.runs(read(request)?)),
            "start" => Ok(position::start(&read(request)?)),
            "position" => position::view(&read(request)?),
            "refusal" => position::refusal(&read(request)?),
            "reply" => self.reply(&read(request)?),
            "scores" => self.scores(&read(request)?),
            "review" => self.review(&read(request)?),
            "open" => records::open(request),
            "names" => records::names(request),
            "save" => self.save(&read(request)?),
            _ => Err(Refusal(404, "there is no such call".into())),
        }
    }
}
