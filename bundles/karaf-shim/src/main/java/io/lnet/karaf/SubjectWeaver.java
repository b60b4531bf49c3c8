package io.lnet.karaf;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.hooks.weaving.WovenClass;

/** Redirects Karaf's calls of {@code Subject.getSubject} and {@code JaasHelper.doAs} to {@link Subjects}. */
final class SubjectWeaver implements WeavingHook {
    private static final ClassDesc SUBJECTS = ClassDesc.of(Subjects.class.getName());

    @Override
    public void weave(WovenClass woven) {
        if (!woven.getClassName().startsWith("org.apache.karaf.")) {
            return;
        }
        ClassModel model = ClassFile.of().parse(woven.getBytes());
        if (needsWeaving(model)) {
            // New stack maps need the bundle's class hierarchy. It is read from resources, since loading would recurse.
            ClassHierarchyResolver hierarchy = ClassHierarchyResolver.defaultResolver()
                    .orElse(ClassHierarchyResolver.ofResourceParsing(
                            woven.getBundleWiring().getClassLoader()));
            ClassFile classFile = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
            woven.setBytes(
                    classFile.transformClass(model, ClassTransform.transformingMethodBodies(SubjectWeaver::redirect)));
            woven.getDynamicImports().add(Subjects.class.getPackageName());
        }
    }

    private static boolean needsWeaving(ClassModel model) {
        for (PoolEntry entry : model.constantPool()) {
            if (entry instanceof MemberRefEntry method && (isGetSubject(method) || isDoAs(method))) {
                return true;
            }
        }
        return false;
    }

    private static void redirect(CodeBuilder code, CodeElement element) {
        switch (element) {
            case InvokeInstruction call
            when isGetSubject(call.method()) ->
                code.pop()
                        .invokestatic(
                                SUBJECTS,
                                "current",
                                MethodTypeDesc.of(call.typeSymbol().returnType()));
            case InvokeInstruction call
            when isDoAs(call.method()) -> code.invokestatic(SUBJECTS, "doAs", call.typeSymbol());
            default -> code.with(element);
        }
    }

    private static boolean isGetSubject(MemberRefEntry method) {
        return method.owner().name().equalsString("javax/security/auth/Subject")
                && method.name().equalsString("getSubject");
    }

    private static boolean isDoAs(MemberRefEntry method) {
        return method.owner().name().equalsString("org/apache/karaf/util/jaas/JaasHelper")
                && method.name().equalsString("doAs");
    }
}
