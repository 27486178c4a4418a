#pragma once

#include "bridge/tasks.hpp"

namespace rsa::python {

/// For _train/corpus.py. Writes a corpus's lexicon. Answers with its words and tokens, the size of
/// each of the paper's pools at each of the "sample_sizes", and the memory that the process may
/// use.
Message survey_corpus_task(const Call& call);

}  // namespace rsa::python
