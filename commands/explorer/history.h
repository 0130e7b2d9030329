// Each function's text after each pass that changed it.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "commands/explorer/snapshot.h"

namespace miser::explorer {

using LineTextId = Id<struct LineTextTag>;
using SourceFrameId = Id<struct SourceFrameTag>;

// An origin, free of the tables of any one stage.
struct SourceFrame {
  Span span;
  SourceFrameId call;  // That this code was inlined through, if any.
  DefinitionId callee;
  auto operator<=>(const SourceFrame&) const = default;
};

struct VersionLine {
  LineTextId text;
  BlockId block;
  SourceFrameId origin;
  bool operator==(const VersionLine&) const = default;
};

struct Version {
  size_t stage;
  Form form;
  std::vector<VersionLine> lines;  // None once the function has been removed.
  std::vector<DrawnEdge> edges;
  std::optional<std::vector<machine::LiveRange>> ranges;
};

struct TargetAssembly {
  std::string target;
  std::vector<VersionLine> lines;
};

struct FunctionHistory {
  Identity identity;
  Span place;
  std::vector<Version> versions;
  std::vector<TargetAssembly> assembly;
};

struct Stage {
  std::string_view name;
  std::string_view summary;
  Form form;
  std::string text;      // Of a stage before Mir, which is not divided into functions.
  bool is_step = false;  // Inside an entry of the table, and on one function.
};

class History {
 public:
  // Adds a stage, at which the program is as it stands.
  void record(std::string_view name, std::string_view summary, const Compilation& compilation);
  // Adds a stage if the step has changed its function.
  void record_step(const Pass& pass, FunctionId id, const Compilation& compilation);
  // Adds no stage: the targets are set side by side.
  void record_assembly(const machine::Program& program);

  std::vector<Stage> stages;
  Table<FunctionId, FunctionHistory> functions;
  Table<LineTextId, std::string> texts;  // Most lines outlive most passes, so each is stored once.
  Table<SourceFrameId, SourceFrame> frames;
  cmm::Program checked;  // As the zero-alloc check read it. Later passes change its blocks.

 private:
  bool add_version(FunctionSnapshot function, const Compilation& compilation);
  std::vector<VersionLine> intern(const Listing& listing, const Provenance& provenance);
  LineTextId intern(const std::string& text);
  SourceFrameId intern(Origin origin, const Provenance& provenance);

  std::unordered_map<std::string, LineTextId> text_ids_;
  std::map<SourceFrame, SourceFrameId> frame_ids_;
};

// Compiles as far as the program allows. A broken promise does not stop it, as that code is worth reading.
History compile_with_history(Compilation& compilation);

}  // namespace miser::explorer
