/* Eigen, written both ways that its users would; the benchmark keeps the faster. */
#include <Eigen/Core>

#include "bench/peers.h"

using Cells = Eigen::Map<const Eigen::Matrix<int, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>,
                         Eigen::Aligned64>;
using Sums = Eigen::Map<Eigen::RowVectorXi, Eigen::Aligned64>;

void eigen_reductions(const int *cells, size_t n, int *rowsum, int *colsum)
{
    auto size = static_cast<Eigen::Index>(n);
    Cells matrix(cells, size, size);
    Sums(colsum, size).noalias() = matrix.colwise().sum();
    if (rowsum)
        Sums(rowsum, size).noalias() = matrix.rowwise().sum().transpose();
}

void eigen_row_by_row(const int *cells, size_t n, int *rowsum, int *colsum)
{
    auto size = static_cast<Eigen::Index>(n);
    Cells matrix(cells, size, size);
    Sums columns(colsum, size);
    columns.setZero();
    for (Eigen::Index i = 0; i < size; i++) {
        columns += matrix.row(i);
        if (rowsum)
            rowsum[i] = matrix.row(i).sum();
    }
}
