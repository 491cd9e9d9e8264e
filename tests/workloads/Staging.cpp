#include "workloads/Staging.h"

#include <osg/LightSource>
#include <osg/Material>

#include <algorithm>
#include <cmath>

namespace workloads {
namespace {

struct Moving : osg::NodeCallback {
    explicit Moving(std::function<osg::Matrixd(double)> path) : placeAt(std::move(path)) {}

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override {
        static_cast<osg::MatrixTransform*>(node)->setMatrix(placeAt(visitor->getFrameStamp()->getSimulationTime()));
        traverse(node, visitor);
    }

    std::function<osg::Matrixd(double)> placeAt;
};

} // namespace

osg::ref_ptr<osg::MatrixTransform> makeMover(std::function<osg::Matrixd(double)> placeAt) {
    osg::ref_ptr mover = new osg::MatrixTransform(placeAt(0.0));
    mover->setUpdateCallback(new Moving(std::move(placeAt)));
    return mover;
}

osg::ref_ptr<osg::MatrixTransform> makeCircler(const osg::Vec3d& center, double radius, double speed, double phase) {
    return makeMover([=](double time) {
        const double angle = phase + time * speed / radius;
        return osg::Matrixd::rotate(angle, osg::Z_AXIS) *
               osg::Matrixd::translate(center + osg::Vec3d(std::cos(angle), std::sin(angle), 0.0) * radius);
    });
}

osg::ref_ptr<osg::Node> makeSun(double height) {
    const float elevation = osg::DegreesToRadians(static_cast<float>(height));
    const float level = std::cos(elevation) * std::sqrt(0.5F);
    const osg::ref_ptr sun = new osg::LightSource;
    sun->getLight()->setPosition({-level, -level, std::sin(elevation), 0.0F});
    sun->getLight()->setDiffuse({1.0F, 0.92F, 0.8F, 1.0F});
    sun->getLight()->setAmbient({0.2F, 0.23F, 0.3F, 1.0F});
    sun->setCullingActive(false);
    return sun;
}

Terrain::Terrain(int cells, double width, const std::function<double(double, double)>& heightAt)
    : _cells(cells), _width(width) {
    const osg::ref_ptr normals = new osg::Vec3Array;
    const osg::ref_ptr triangles = new osg::DrawElementsUInt(GL_TRIANGLES);
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const double x = width * column / cells - width / 2;
            const double y = width * row / cells - width / 2;
            const double z = heightAt(x, y);
            const int first = static_cast<int>(_vertices->size());
            _vertices->push_back(osg::Vec3d(x, y, z));
            normals->push_back(osg::Vec3d(z - heightAt(x + 1.0, y), z - heightAt(x, y + 1.0), 1.0));
            normals->back().normalize();
            if (row == cells || column == cells) continue;
            for (const int offset : {0, 1, cells + 2, 0, cells + 2, cells + 1}) triangles->push_back(first + offset);
        }
    }
    _geometry->setVertexArray(_vertices);
    _geometry->setNormalArray(normals, osg::Array::BIND_PER_VERTEX);
    _geometry->addPrimitiveSet(triangles);
    _geometry->setUseDisplayList(false);
    _geometry->setUseVertexBufferObjects(true);
    const osg::ref_ptr grass = new osg::Material;
    grass->setAmbient(osg::Material::FRONT_AND_BACK, {0.4F, 0.45F, 0.25F, 1.0F});
    grass->setDiffuse(osg::Material::FRONT_AND_BACK, {0.55F, 0.6F, 0.33F, 1.0F});
    _geometry->getOrCreateStateSet()->setAttribute(grass);
}

osg::Vec3d Terrain::at(const osg::Vec2d& place) const {
    const double across = std::clamp(place.x() / _width + 0.5, 0.0, 1.0 - 1e-9) * _cells;
    const double along = std::clamp(place.y() / _width + 0.5, 0.0, 1.0 - 1e-9) * _cells;
    const int first = static_cast<int>(along) * (_cells + 1) + static_cast<int>(across);
    const auto heightOf = [&](int offset) { return static_cast<double>((*_vertices)[first + offset].z()); };
    const double u = across - std::floor(across);
    const double v = along - std::floor(along);
    return {place.x(), place.y(),
            (1.0 - std::max(u, v)) * heightOf(0) + std::abs(u - v) * heightOf(u > v ? 1 : _cells + 1) +
                std::min(u, v) * heightOf(_cells + 2)};
}

} // namespace workloads
