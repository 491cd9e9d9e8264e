#include "makescenes/Props.h"
#include "makescenes/Scenery.h"

#include <osg/MatrixTransform>

namespace scenes {

osg::ref_ptr<osg::Group> rocket() {
    osg::ref_ptr whole = new osg::Group;
    whole->setName("rocket");
    const auto addPart = [&](const char* name, double y) {
        osg::ref_ptr part = new osg::MatrixTransform(osg::Matrixd::translate(0.0, y, 0.0));
        part->setName(name);
        whole->addChild(part);
        return part;
    };
    const auto alongY = [](osg::Node* node) {
        osg::ref_ptr turned = new osg::MatrixTransform(osg::Matrixd::rotate(-osg::PI_2, osg::X_AXIS));
        turned->addChild(node);
        return turned;
    };
    const osg::ref_ptr<osg::MatrixTransform> body = addPart("body", 0.0);
    body->addChild(alongY(
        lathe({{0.01F, -3.0F}, {0.34F, -3.0F}, {0.4F, -2.6F}, {0.4F, 2.0F}, {0.33F, 2.8F}, {0.19F, 3.5F}, {0.0F, 4.0F}},
              20, 1.0F, 1.0F)));
    applyMaterial(
        *body, 0.4F,
        [](float u, float) { return u < 0.12F ? osg::Vec3(0.75F, 0.12F, 0.08F) : osg::Vec3(0.9F, 0.9F, 0.88F); }, 16);
    const osg::ref_ptr<osg::MatrixTransform> fins = addPart("fins", -2.3);
    for (const float roll : {0.785F, -0.785F})
        fins->addChild(block({}, {2.0F, 1.1F, 0.05F}, {0.75F, 0.12F, 0.08F}, roll));
    applyMaterial(*fins, 0.2F);
    const osg::ref_ptr<osg::MatrixTransform> nozzle = addPart("nozzle", -3.5);
    nozzle->addChild(
        alongY(lathe({{0.32F, 0.0F, 0.25F}, {0.26F, 0.25F, 0.25F}, {0.15F, 0.5F, 0.25F}}, 20, 1.0F, 1.0F)));
    applyMaterial(*nozzle, 0.6F);
    return whole;
}

} // namespace scenes
