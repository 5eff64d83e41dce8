#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "support/scenes.h"

namespace octaray::test {
namespace {

ON_EACH_ISA(Packets);

TEST_P(Packets, AgreeWithScalarArithmetic) {
  Random random(1);
  std::vector<Vec2<float>> pairs{{0.5F, 0.5F}, {2.5F, -1}, {-3, 4}};
  for (int i = 0; i < 2000; ++i)
    pairs.push_back(
        {static_cast<float>(random.between(-20, 20)), static_cast<float>(random.between(-20, 20))});
  const std::vector<Arithmetic> results = probe().calculate(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    const Arithmetic& got = results[i];
    EXPECT_THAT((std::array{got.least, got.greatest, got.negated, got.floor, got.round, got.integer,
                            got.selected, got.gathered}),
                testing::ElementsAre(std::min(a, b), std::max(a, b), -a, std::floor(a), std::nearbyint(a),
                                     std::trunc(a), (a < b && a >= 0) || a == b ? a : b,
                                     10 + (static_cast<int>(a) & 3)));
    EXPECT_NEAR(got.exp / std::exp(double{a}), 1, 1e-6);
    EXPECT_NEAR(got.log, std::log(std::abs(a)), 1e-6);
    EXPECT_NEAR(got.atan2, std::atan2(a, b), 1e-6);
    EXPECT_NEAR(got.cosine, std::cos(radians(360.0 * a)), 4e-7);
    EXPECT_NEAR(got.sine, std::sin(radians(360.0 * a)), 4e-7);
    auto word = std::bit_cast<std::uint32_t>(a);
    EXPECT_EQ(got.lesser_word, std::min(word, std::bit_cast<std::uint32_t>(b)));
    word = (word ^ word >> 16) * 0x7feb352dU;
    word = (word ^ word >> 15) * 0x846ca68bU;
    EXPECT_EQ(got.hashed, word ^ word >> 16);
  }
}

TEST_P(Packets, OfDoublesAgreeWithScalarArithmetic) {
  Random random(3);
  std::vector<Vec2<double>> pairs{{0.5, 0.5},     {2.5, -1},      {-3, 4},
                                  {2, 2 + 1e-15}, {3 - 1e-15, 0}, {1 + 1e-13, 2}};
  for (int i = 0; i < 2000; ++i) pairs.push_back({random.between(-20, 20), random.between(-20, 20)});
  const std::vector<DoubleArithmetic> results = probe().calculate_doubles(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    const DoubleArithmetic& got = results[i];
    EXPECT_THAT(
        (std::array{got.least, got.greatest, got.negated, got.floor, got.round, got.signed_root, got.selected,
                    got.integer, got.narrowed, got.widened}),
        testing::ElementsAre(std::min(a, b), std::max(a, b), -a, std::floor(a), std::nearbyint(a),
                             std::copysign(std::sqrt(std::abs(a)), b), (a < b && a >= 0) || a == b ? a : b,
                             std::trunc(a), static_cast<float>(a), static_cast<float>(b)));
    EXPECT_THAT((std::array{got.exp / std::exp(a), got.log / std::log(std::abs(a)), got.exp2 / std::exp2(a),
                            got.log2 / std::log2(std::abs(a)), got.power / std::pow(std::abs(a), b * 0.1),
                            got.atan2 / std::atan2(a, b)}),
                testing::Each(testing::DoubleNear(1, 3e-15)));
    const long double angle = 2 * std::numbers::pi_v<long double> * a;
    EXPECT_NEAR(got.cosine, static_cast<double>(std::cos(angle)), 5e-16);
    EXPECT_NEAR(got.sine, static_cast<double>(std::sin(angle)), 5e-16);
  }
}

TEST_P(Packets, NegateZero) {
  EXPECT_TRUE(std::signbit(probe().calculate({{0, 1}})[0].negated));
  EXPECT_TRUE(std::signbit(probe().calculate_doubles({{0, 1}})[0].negated));
}

TEST_P(Packets, CompactInOrder) {
  Random random(2);
  std::vector<float> values(4096);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(random.between(-1, 1) + std::sin(0.01 * static_cast<double>(i)));
  const std::vector<float> kept = probe().keep_positive(values);
  std::erase_if(values, [](float value) { return value <= 0; });
  EXPECT_EQ(kept, values);
}

}  // namespace
}  // namespace octaray::test
