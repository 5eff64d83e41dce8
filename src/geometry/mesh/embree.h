#pragma once

#include <type_traits>

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

/// The calls that differ between Embree 3 and 4.
namespace octaray::mesh {

#if RTC_VERSION_MAJOR >= 4
using QueryContext = RTCRayQueryContext;

inline void initialize(QueryContext& context) { rtcInitRayQueryContext(&context); }

/// `function` is one of Embree's for nearest hits or for shadows, and `arguments` are those before the rays.
template <class Rays>
void call_embree(auto function, QueryContext& context, RTCFilterFunctionN filter, Rays& rays,
                 auto... arguments) {
  constexpr bool wants_hits = requires { rays.hit; };
  std::conditional_t<wants_hits, RTCIntersectArguments, RTCOccludedArguments> options{};
  options.flags = filter != nullptr ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : RTC_RAY_QUERY_FLAG_COHERENT;
  options.feature_mask = RTC_FEATURE_FLAG_ALL;
  options.context = &context;
  options.filter = filter;
  function(arguments..., &rays, &options);
}

inline constexpr RTCSceneFlags allows_filters = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;
#else
using QueryContext = RTCIntersectContext;

inline void initialize(QueryContext& context) { rtcInitIntersectContext(&context); }

/// `function` is one of Embree's for nearest hits or for shadows, and `arguments` are those before the rays.
template <class Rays>
void call_embree(auto function, QueryContext& context, RTCFilterFunctionN filter, Rays& rays,
                 auto... arguments) {
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  context.filter = filter;
  function(arguments..., &context, &rays);
}

inline constexpr RTCSceneFlags allows_filters = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;
#endif

}  // namespace octaray::mesh
