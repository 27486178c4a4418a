#pragma once

// The engine's part in _extrinsic/: files, the models' rows, and the output.

#include "bridge/tasks.hpp"

namespace rsa::python {

Message read_task_text_task(const Call& call);
Message read_task_table_task(const Call& call);
Message find_task_path_task(const Call& call);

/// Checks the output and every row that the datasets need. Gives the handle that the next two take,
/// which is valid as long as that array lives.
Message open_probes_task(const Call& call);
Message probe_rows_task(const Call& call);
Message write_probes_task(const Call& call);

}  // namespace rsa::python
