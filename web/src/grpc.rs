//! The `Adviser` gRPC service.

use std::sync::Arc;

use drop7_proto::convert::{decode_request, encode_advice};
use drop7_proto::v1::{SolveRequest, SolveResponse, adviser_server::Adviser};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Request, Response, Status};

use crate::solver::{MAX_TIME, Solver};

pub(crate) struct Service(pub(crate) Arc<Solver>);

#[tonic::async_trait]
impl Adviser for Service {
    type SolveStream = UnboundedReceiverStream<Result<SolveResponse, Status>>;

    async fn solve(
        &self,
        request: Request<SolveRequest>,
    ) -> Result<Response<Self::SolveStream>, Status> {
        let (position, settings) = decode_request(request.get_ref(), &self.0.settings)?;
        settings
            .check(position.rules().mode())
            .map_err(|error| Status::invalid_argument(error.to_string()))?;
        if settings.time > Some(MAX_TIME) {
            return Err(Status::invalid_argument(format!(
                "a search may take at most {MAX_TIME:?}"
            )));
        }
        let stream = self.0.start(move |errand| {
            if let Err(error) =
                errand.advise(&position, &settings, |advice, done| Ok(encode_advice(advice, done)))
            {
                errand.send(Err(Status::unavailable(error.to_string())));
            }
        });
        stream.map(Response::new).map_err(|busy| Status::resource_exhausted(busy.to_string()))
    }
}
