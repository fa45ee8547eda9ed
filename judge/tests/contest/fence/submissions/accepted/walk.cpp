#include <cmath>
#include <complex>
#include <vector>

#include "../../../lib/reading.h"

int main() {
    std::vector<std::complex<double>> corners(read_number());
    for (auto &corner : corners) corner.real(read_number()), corner.imag(read_number());
    double length = 0;
    for (size_t at = 0; at < corners.size(); at++) length += std::abs(corners[at] - corners[(at + 1) % corners.size()]);
    printf("%.7f\n", length);
}
