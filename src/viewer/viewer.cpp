#include "viewer/viewer.h"

#include <fmt/format.h>
#include <httplib.h>

#include <charconv>
#include <random>
#include <regex>

#include "viewer/director.h"
#include "viewer/page.h"

namespace octaray::viewer {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t most_request_bytes = 1 << 16;
/// Each open tab keeps a few connections, and each of those a thread.
constexpr std::size_t connection_threads = 32;

std::string new_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// It takes as long wherever they differ, so that timing tells nothing.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  unsigned differences = text.size() < secret.size() ? 1 : 0;
  for (std::size_t i = 0; i < std::min(text.size(), secret.size()); ++i)
    differences |= static_cast<unsigned>(text[i] ^ secret[i]);
  return differences == 0;
}

/// Another name would be a site that has pointed itself at this machine. A tunnel may have any port.
bool is_from_own_page(const httplib::Request& request) {
  constexpr std::size_t longest_host = 32;
  static const std::regex own_host(R"((127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?)");
  const std::string host = request.get_header_value("Host");
  return request.get_header_value_count("Host") == 1 && host.size() <= longest_host &&
         std::regex_match(host, own_host) &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

void refuse(httplib::Response& response, int status, const std::string& cause) {
  response.status = status;
  response.set_header("Connection", "close");
  response.set_content(cause + "\n", "text/plain");
}

std::uint64_t number_in(const httplib::Request& request, const char* name) {
  const std::string text = request.get_param_value(name);
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

void guard(httplib::Server& server, const std::string& root) {
  using Outcome = httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([root](const httplib::Request& request, httplib::Response& response) {
    if (is_from_own_page(request) && starts_with_secret(request.path, root)) return Outcome::Unhandled;
    refuse(response, 403, "Open the whole address that 'octaray view' printed.");
    return Outcome::Handled;
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server.set_payload_max_length(most_request_bytes);
  // By default, other programs could listen on the same port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
}

void add_routes(httplib::Server& server, const std::string& root, Screen& screen, Director& director) {
  using httplib::Request;
  using httplib::Response;
  for (const PageFile& file : page_files()) {
    server.Get(root + file.pattern, [file](const Request& /*request*/, Response& response) {
      response.set_content(std::string(file.text), file.type);
    });
  }
  server.Get(root + "next", [&](const Request& request, Response& response) {
    response.set_content(screen.next({number_in(request, "version"), number_in(request, "picture")}),
                         "application/octet-stream");
  });
  server.Get(root + "picture\\.png", [&](const Request& /*request*/, Response& response) {
    const std::string bytes = screen.saved_picture();
    bytes.empty() ? refuse(response, 404, "There is no picture yet.")
                  : response.set_content(bytes, "image/png");
  });
  server.Post(root + "actions", [&](const Request& request, Response& response) {
    try {
      response.set_content(std::to_string(director.ask(parse_actions(request.body))),
                           "application/octet-stream");
    } catch (const Error& error) {
      refuse(response, 400, error.what());
    }
  });
}

}  // namespace

void serve(const std::filesystem::path& scene, const std::vector<Override>& overrides,
           const RenderOptions& options, int port,
           const std::function<void(const std::string& address)>& on_listening) {
  const std::string root = "/" + new_token() + "/";
  httplib::Server server;
  guard(server, root);
  server.new_task_queue = [] { return new httplib::ThreadPool(connection_threads); };
  // Or each small answer would wait 40 ms for the last to be acknowledged.
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(std::numeric_limits<int>::max());
  // The library polls a connection that is idle.
  server.set_keep_alive_timeout(1);
  const bool takes_any = port == 0;
  if (takes_any) port = server.bind_to_any_port(loopback);
  if (takes_any ? port < 0 : !server.bind_to_port(loopback, port))
    throw Error(fmt::format("cannot listen on port {}: is it in use?", std::max(port, 0)));

  Screen screen;
  Director director(scene, overrides, options, screen);
  add_routes(server, root, screen, director);
  on_listening(fmt::format("http://{}:{}{}", loopback, port, root));
  server.listen_after_bind();
}

}  // namespace octaray::viewer
