#include "image/icc_profile.h"

#include <lcms2.h>

#include <algorithm>
#include <memory>

namespace octaray {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

cmsCIExyY chromaticity_of(const Vector& xyz) { return {xyz.x / sum(xyz), xyz.y / sum(xyz), 1}; }

}  // namespace

std::optional<ColorEncoding> read_icc_profile(std::span<const std::uint8_t> bytes) {
  const Profile profile(cmsOpenProfileFromMem(bytes.data(), static_cast<cmsUInt32Number>(bytes.size())),
                        cmsCloseProfile);
  if (!profile) return std::nullopt;
  const bool is_grey = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
  const Profile xyz(cmsCreateXYZProfile(), cmsCloseProfile);
  cmsHTRANSFORM handle = cmsCreateTransform(profile.get(), is_grey ? TYPE_GRAY_DBL : TYPE_RGB_DBL, xyz.get(),
                                            TYPE_XYZ_DBL, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOCACHE);
  if (handle == nullptr) return std::nullopt;
  const std::shared_ptr<void> to_xyz(handle, cmsDeleteTransform);
  // Every profile is adapted to D50.
  const Transform to_rec709 = xyz_to_rec709({cmsD50X, cmsD50Y, cmsD50Z});
  ColorEncoding encoding = ColorEncoding::measured([=](const Vector& stored) {
    Vector color{};
    cmsDoTransform(to_xyz.get(), &stored, &color, 1);
    return to_rec709.vector(color);
  });
  if (is_grey) encoding.to_rec709.reset();
  return encoding;
}

std::vector<std::uint8_t> make_icc_profile(const ColorEncoding& encoding) {
  std::array<cmsUInt16Number, 1024> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double light = encoding.decode(static_cast<double>(i) / (table.size() - 1));
    table[i] = static_cast<cmsUInt16Number>(std::lround(65535 * clamp(light, 0.0, 1.0)));
  }
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      encoding.to_linear ? cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data())
                         : cmsBuildGamma(nullptr, 1),
      cmsFreeToneCurve);
  const Transform to_xyz = rgb_to_xyz(rec709_primaries) * encoding.to_rec709.value_or(Transform{});
  const auto shown = [&](const Vector& color) { return chromaticity_of(to_xyz.vector(color)); };
  const cmsCIExyY white = shown({1, 1, 1});
  const cmsCIExyYTRIPLE primaries{shown({1, 0, 0}), shown({0, 1, 0}), shown({0, 0, 1})};
  const std::array curves{curve.get(), curve.get(), curve.get()};
  const Profile profile(cmsCreateRGBProfile(&white, &primaries, curves.data()), cmsCloseProfile);

  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile.get(), nullptr, &size);
  std::vector<std::uint8_t> bytes(size);
  cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
  // A profile must have a date, and Little CMS gives it the present. This is 1 January 2000.
  constexpr std::array<std::uint8_t, 12> date{2000 / 256, 2000 % 256, 0, 1, 0, 1};
  std::ranges::copy(date, bytes.begin() + offsetof(cmsICCHeader, date));
  return bytes;
}

}  // namespace octaray
