//! All that is wrong with a file: in its tables, and in the nodes outside them.

use foldhash::HashSet;

use super::Dataset;
use crate::layout;
use crate::tree::Array;
use crate::{Code, Error, Finding, Result};

/// Without `values`, a check opens no more nodes than this, besides those of the tables.
const NODES: usize = 100_000;
/// Without `values`, arrays are read for their checksums only if they hold no more than this.
const CRC_BYTES: u64 = 16 << 20;

impl Dataset {
    /// Each broken invariant, each node that cannot be read and, with `values`, each array that
    /// holds a NaN or an infinity.
    pub async fn check(&self, values: bool) -> Result<Vec<Finding>> {
        let _call = self.enter();
        let mut findings = self.check_own(values).await?;
        findings.extend(self.check_parts(values).await?);
        findings.extend(self.check_shards().await?);
        Ok(findings)
    }

    /// A joined table has its shards' columns, but neither their layout nor their other nodes.
    async fn check_shards(&self) -> Result<Vec<Finding>> {
        let Some(sharding) = &self.0.sharding else { return Ok(Vec::new()) };
        let mut findings = Vec::new();
        let members = sharding.members.iter().zip(sharding.shards.names());
        for (shard, name) in members.filter(|(shard, _)| shard.root().is_group()) {
            let named = |own: Finding| Finding {
                message: format!("In \"{name}\": {}", own.message),
                ..own
            };
            findings.extend(shard.check_own(false).await?.into_iter().map(named));
        }
        Ok(findings)
    }

    async fn check_own(&self, values: bool) -> Result<Vec<Finding>> {
        let discovery = self.discovery();
        let mut findings: Vec<Finding> =
            discovery.broken.iter().map(|(_, fault)| fault.to_finding()).collect();
        let mut faults = Vec::new();
        for found in &discovery.tables {
            let check = async {
                found.layout.check(&mut findings).await?;
                found.layout.faults().await
            };
            faults.extend(check.await.or_else(|error| as_fault(error.at(&found.path)))?);
        }
        let mut walked = layout::walk(self.root(), if values { usize::MAX } else { NODES }).await?;
        faults.extend(walked.faults);
        let bytes = walked.arrays.iter().map(|array| array.len().saturating_mul(array.row_bytes()));
        let is_small = bytes.fold(0, u64::saturating_add) <= CRC_BYTES;
        if self.format().spec().abilities.has_checksums && (values || is_small) {
            walked.arrays = intact(walked.arrays, &mut faults).await?;
        }

        // A table and the walk may come upon the same node.
        let mut reported: HashSet<String> =
            findings.iter().map(|found| found.path.clone()).collect();
        let unreadable = faults.iter().map(Error::to_finding);
        findings.extend(unreadable.filter(|found| reported.insert(found.path.clone())));

        for array in walked.arrays.iter().filter(|_| values) {
            if let Err(error) = layout::non_finite(array, &mut findings).await {
                findings.extend(as_fault(error)?.iter().map(Error::to_finding));
            }
        }
        Ok(findings)
    }
}

/// The arrays that can be read to their ends, where their checksums are verified.
async fn intact(arrays: Vec<Array>, faults: &mut Vec<Error>) -> Result<Vec<Array>> {
    let mut intact = Vec::new();
    for array in arrays {
        let read = async {
            let mut parts = array.parts();
            while parts.next().await?.is_some() {}
            Ok(())
        };
        match read.await {
            Ok(()) => intact.push(array),
            Err(error) => faults.extend(as_fault(error)?),
        }
    }
    Ok(intact)
}

/// A failure of the host, or a limit of ours, says nothing about the file.
fn as_fault(error: Error) -> Result<Vec<Error>> {
    if matches!(error.code(), Code::Io | Code::Limit) { Err(error) } else { Ok(vec![error]) }
}
