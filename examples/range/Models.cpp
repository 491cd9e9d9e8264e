#include "Models.h"

#include <osg/Depth>
#include <osg/Material>
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>

namespace range {
namespace {

const osg::Vec3f rubber(0.08F, 0.08F, 0.08F);
const osg::Matrixd alongY = osg::Matrixd::rotate(-osg::PI_2, osg::X_AXIS);

struct Model : osg::Group {
    Model() {
        const osg::ref_ptr material = new osg::Material;
        material->setColorMode(osg::Material::AMBIENT_AND_DIFFUSE);
        getOrCreateStateSet()->setAttribute(material);
        getStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
    }

    void add(osg::Shape* shape, const osg::Vec3f& color, const osg::Matrixd& place = {}) {
        const osg::ref_ptr hints = new osg::TessellationHints;
        hints->setDetailRatio(0.35F);
        const osg::ref_ptr drawable = new osg::ShapeDrawable(shape, hints);
        drawable->setColor({color, 1.0F});
        const osg::ref_ptr part = new osg::MatrixTransform(place);
        part->addChild(drawable);
        addChild(part);
    }

    void addWheels(std::initializer_list<double> axles) {
        for (const double y : axles) {
            for (const double x : {-1.05, 1.05}) {
                const osg::Matrixd place =
                    osg::Matrixd::rotate(osg::PI_2, osg::Y_AXIS) * osg::Matrixd::translate(x, y, 0.55);
                add(new osg::Cylinder({}, 0.55F, 0.4F), rubber, place);
                add(new osg::Cylinder({}, 0.26F, 0.44F), {0.25F, 0.27F, 0.2F}, place);
            }
        }
    }

    /// Darkens the ground below it.
    void addShade(float width, float length) {
        for (const float rim : {0.0F, 0.3F, 0.6F}) {
            const osg::ref_ptr shade = osg::createTexturedQuadGeometry(
                {-0.5F * width - rim, -0.5F * length - rim, 0.03F}, {width + 2 * rim, 0, 0}, {0, length + 2 * rim, 0});
            const osg::Vec4f color(0.0F, 0.0F, 0.0F, 0.2F);
            shade->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
            shade->getOrCreateStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
            shade->getStateSet()->setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0.0, 1.0, false));
            shade->getStateSet()->setRenderBinDetails(1, "RenderBin");
            addChild(shade);
        }
    }
};

} // namespace

osg::ref_ptr<osg::Node> makeLorry(const osg::Vec3f& paint) {
    const osg::ref_ptr model = new Model;
    model->add(new osg::Box({0, 0, 0.9F}, 1.7F, 7.0F, 0.4F), rubber);
    model->add(new osg::Box({0, 3.0F, 1.45F}, 1.9F, 1.4F, 0.9F), paint);
    model->add(new osg::Box({0, 1.7F, 1.85F}, 2.3F, 1.5F, 1.7F), paint);
    model->add(new osg::Box({0, 1.85F, 2.25F}, 2.34F, 0.9F, 0.55F), {0.1F, 0.14F, 0.18F});
    model->add(new osg::Box({0, 2.0F, 2.25F}, 2.0F, 0.95F, 0.55F), {0.1F, 0.14F, 0.18F});
    model->add(new osg::Box({0, -1.45F, 1.5F}, 2.45F, 4.4F, 0.8F), paint);
    model->add(new osg::Box({0, -1.45F, 2.3F}, 2.36F, 4.3F, 0.8F), paint * 1.3F);
    model->add(new osg::Cylinder({}, 1.18F, 4.28F), paint * 1.3F,
               alongY * osg::Matrixd::scale(1, 1, 0.45) * osg::Matrixd::translate(0, -1.45, 2.7));
    model->add(new osg::Cylinder({1.05F, 0.85F, 2.2F}, 0.07F, 2.0F), rubber);
    model->addWheels({2.7, -1.3, -2.6});
    model->addShade(2.2F, 7.0F);
    return model;
}

osg::ref_ptr<osg::Node> makeGunCarrier() {
    const osg::Vec3f paint(0.5F, 0.45F, 0.32F);
    const osg::ref_ptr model = new Model;
    model->add(new osg::Box({0, -0.3F, 1.3F}, 2.4F, 5.6F, 1.1F), paint);
    model->add(new osg::Box({}, 2.38F, 1.5F, 0.7F), paint,
               osg::Matrixd::rotate(-0.45, osg::X_AXIS) * osg::Matrixd::translate(0, 2.9, 1.2));
    model->add(new osg::Cylinder({0, 0, 2.2F}, 0.95F, 0.7F), paint * 0.9F);
    model->add(new osg::Box({0, 0.9F, 2.25F}, 0.7F, 0.8F, 0.45F), paint * 0.8F);
    model->add(new osg::Cylinder({}, 0.07F, 3.4F), rubber * 2.0F, alongY * osg::Matrixd::translate(0, 2.8, 2.3));
    model->add(new osg::Cylinder({-0.9F, -2.6F, 3.0F}, 0.015F, 2.4F), rubber);
    model->addWheels({2.2, 0.9, -0.9, -2.2});
    model->addShade(2.3F, 6.2F);
    return model;
}

osg::ref_ptr<osg::Node> makeHangar() {
    constexpr int panels = 18;
    const osg::ref_ptr model = new Model;
    for (int panel = 0; panel < panels; ++panel) {
        const osg::Matrixd place = osg::Matrixd::rotate(osg::PI * ((panel + 0.5) / panels - 0.5), osg::Y_AXIS) *
                                   osg::Matrixd::scale(1, 1, 0.72);
        model->add(new osg::Box({0, 0, 13}, 2.3F, 30.0F, 0.15F),
                   osg::Vec3f(0.56F, 0.58F, 0.57F) * (panel % 2 == 0 ? 1.0F : 0.94F), place);
        for (const float y : {-15.0F, -7.5F, 0.0F, 7.5F, 15.0F})
            model->add(new osg::Box({0, y, 12.9F}, 2.32F, 0.35F, 0.7F), {0.33F, 0.35F, 0.35F}, place);
    }
    model->addShade(25.0F, 29.0F);
    return model;
}

osg::ref_ptr<osg::Node> makeMissile() {
    const osg::Vec3f paint(0.8F, 0.8F, 0.78F);
    const osg::ref_ptr model = new Model;
    model->add(new osg::Capsule({0, 0, 1.2F}, 0.12F, 2.2F), paint, alongY);
    model->add(new osg::Box({0, 0.25F, 0}, 0.7F, 0.35F, 0.02F), paint);
    model->add(new osg::Box({0, 0.25F, 0}, 0.02F, 0.35F, 0.7F), paint);
    return model;
}

osg::ref_ptr<osg::Node> makeTrees() {
    const osg::ref_ptr model = new Model;
    for (int tree = 0; tree < 260; ++tree) {
        // Multiples of irrational numbers scatter evenly.
        const double share = std::fmod(tree * 0.7548777, 1.0);
        const auto height = static_cast<float>(7.0 + 9.0 * std::fmod(tree * 0.5698403, 1.0));
        model->add(new osg::Cone({0, 0, 0.25F * height}, 0.27F * height, height),
                   osg::Vec3f(0.17F, 0.25F, 0.18F) + osg::Vec3f(0.2F, 0.2F, 0.26F) * static_cast<float>(share),
                   osg::Matrixd::translate(0, 190.0 + 130.0 * share, 0) *
                       osg::Matrixd::rotate(2.39996 * tree, osg::Z_AXIS));
    }
    return model;
}

} // namespace range
