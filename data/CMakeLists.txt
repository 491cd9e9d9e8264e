# The build folder has the data where an installation has it.
set(built_data ${PROJECT_BINARY_DIR}/${DATA_DIR})
file(MAKE_DIRECTORY ${built_data})
foreach(folder bench effects models scenes winds)
    install(DIRECTORY ${folder} DESTINATION ${DATA_DIR})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${built_data}/${folder} SYMBOLIC RESULT failure)
    if(failure) # Windows lets few users make links.
        file(COPY ${folder} DESTINATION ${built_data})
    endif()
endforeach()

# Some hosts read only files whose root is a node, so each preset is wrapped in one. This needs no program of ours, which
# a cross-compiling build could not run.
file(GLOB effects CONFIGURE_DEPENDS effects/*.osgt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${effects})
foreach(path IN LISTS effects)
    file(READ ${path} text)
    if(NOT text MATCHES "seedFromPlace true") # The other effects are demonstrations.
        continue()
    endif()
    string(REGEX MATCH "Name \"[^\"]*\"" name_field "${text}")
    string(REGEX MATCH "osgParticleLesson::Effect.*}" effect "${text}")
    string(REGEX REPLACE "\n([^\n])" "\n    \\1" effect "${effect}")
    get_filename_component(name ${path} NAME)
    file(CONFIGURE OUTPUT ${built_data}/nodes/${name} @ONLY CONTENT [[
#Ascii Scene
#Version 161
#Generator OpenSceneGraph 3.6.5

osgParticleLesson::ParticleNode {
  UniqueID 2
  @name_field@
  FormatVersion 3
  effect {
    @effect@
  }
}
]])
endforeach()
install(DIRECTORY ${built_data}/nodes DESTINATION ${DATA_DIR})
