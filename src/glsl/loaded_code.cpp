#include "glsl/loaded_code.h"

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Object/ObjectFile.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "octaray/error.h"

namespace octaray::glsl {
namespace {

/// Code reaches its constants by offsets of 32 bits. LLVM's own loader maps each section apart, and cuts an
/// offset short without a word if a large image lies in between. So all sections share this one block.
class Block final : public llvm::RuntimeDyld::MemoryManager, public llvm::LegacyJITSymbolResolver {
 public:
  explicit Block(std::size_t size)
      : size_(size), start_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (start_ == MAP_FAILED) throw std::bad_alloc();
  }
  ~Block() override { munmap(start_, size_); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  std::uint8_t* allocateCodeSection(std::uintptr_t size, unsigned alignment, unsigned /*number*/,
                                    llvm::StringRef /*name*/) override {
    void* const section = std::align(std::max(alignment, 1U), size, next_, room_);
    if (section == nullptr) return nullptr;
    next_ = static_cast<std::byte*>(next_) + size;
    room_ -= size;
    return static_cast<std::uint8_t*>(section);
  }
  /// The code that we make writes to none of its data.
  std::uint8_t* allocateDataSection(std::uintptr_t size, unsigned alignment, unsigned number,
                                    llvm::StringRef name, bool /*is_read_only*/) override {
    return allocateCodeSection(size, alignment, number, name);
  }
  /// Returns whether it failed.
  bool finalizeMemory(std::string* /*message*/) override {
    __builtin___clear_cache(static_cast<char*>(start_), static_cast<char*>(next_));
    return mprotect(start_, size_, PROT_READ | PROT_EXEC) != 0;
  }

  // Nothing throws through the code, and it calls nothing.
  void registerEHFrames(std::uint8_t* /*frames*/, std::uint64_t /*address*/, std::size_t /*size*/) override {}
  void deregisterEHFrames() override {}
  llvm::JITSymbol findSymbol(const std::string& /*name*/) override { return nullptr; }
  llvm::JITSymbol findSymbolInLogicalDylib(const std::string& /*name*/) override { return nullptr; }

 private:
  std::size_t size_;
  void* start_;
  void* next_ = start_;
  std::size_t room_ = size_;
};

}  // namespace

LoadedFunction load_function(std::string_view object_file, const char* name) {
  auto object = llvm::object::ObjectFile::createObjectFile({{object_file.data(), object_file.size()}, name});
  if (!object) throw Error("LLVM: " + llvm::toString(object.takeError()));
  // Sections lie in the file as they will in memory. As much again leaves room for their padding and stubs.
  constexpr std::size_t page = 4096;
  auto block = std::make_unique<Block>(2 * object_file.size() + page);
  llvm::RuntimeDyld loader(*block, *block);
  loader.loadObject(**object);
  if (!loader.hasError()) loader.resolveRelocations();
  if (loader.hasError()) throw Error("LLVM: " + loader.getErrorString().str());
  if (block->finalizeMemory(nullptr))
    throw Error("this system does not let a program run code that it has made");
  return {loader.getSymbolLocalAddress(name),
          {block.release(), [](void* memory) { delete static_cast<Block*>(memory); }}};
}

}  // namespace octaray::glsl
