//! Lets a fuzzer play the host.

use crate::read::{
    Algorithm, Attempt, Content, Digest, Entries, FindGroup, FindUser, Inspect, Query, RealPath,
    StatOf, batch::Batch,
};
use crate::shell::{Login, Reply};
use crate::transport::Chunk;

/// Takes the input for what a shell printed. The byte 0xFF switches between stdout and stderr.
pub fn reply(input: &[u8]) {
    let received = || {
        let mut reply = Reply::new("M");
        for (index, bytes) in input.split(|byte| *byte == 0xFF).enumerate() {
            let wrap = if index % 2 == 0 { Chunk::Stdout } else { Chunk::Stderr };
            reply.push(&wrap(bytes.to_vec()));
            _ = (reply.is_complete(), reply.has_status(), reply.wants_payload());
        }
        reply
    };
    received().take_relayed().complaint();
    received().into_complaint();
    let sections = received().take_sections();
    _ = Login::parse(&sections, false);

    let paths = ["a", "-b", "c\nd"].map(String::from);
    let query = (
        paths.iter().map(|path| Attempt(StatOf::target(path))).collect::<Vec<_>>(),
        paths.iter().map(|path| Attempt(Digest(path.clone(), Algorithm::Sha1))).collect::<Vec<_>>(),
        (Attempt(Inspect("a".into())), Attempt(Content("a".into())), Attempt(RealPath("a".into()))),
        Attempt(Entries { path: "a".into(), depth: None, follow: false }),
        (Attempt(FindUser("a".into())), Attempt(FindGroup("a".into()))),
    );
    let mut reads = Vec::new();
    query.list_reads(&mut reads);
    let batch = Batch::new(&reads, &[]);
    let outputs = sections.into_iter().cycle().take(batch.scripts().len()).collect();
    _ = query.answer(&batch.distribute(outputs));
}
