#pragma once

// Words, items and sentences for _embed/texts.py.

#include "bridge/tasks.hpp"
#include "formats/corpus/corpus.hpp"

namespace rsa::python {

/// The request's "files" and "format".
CorpusOptions corpus_in(const Message& request);

Message read_words_task(const Call& call);
Message result_words_task(const Call& call);
Message read_items_task(const Call& call);
Message check_corpus_task(const Call& call);
Message draw_contexts_task(const Call& call);

}  // namespace rsa::python
